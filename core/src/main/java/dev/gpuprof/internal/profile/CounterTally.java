package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.shim.RecordView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One counter of one kernel, summed over launches. */
final class CounterTally {
    final int name;
    long launches;
    long sum;
    boolean isRatio;
    double numerator;
    double denominator;
    /** What each line's own instructions counted. These add up to the sum. */
    final Map<SourceLine, Long> lines = new HashMap<>();
    /** What the functions that a line calls counted. Their own lines have it too. */
    final Map<SourceLine, Long> inCallees = new HashMap<>();
    /** Those of the lines that are in the kernel's own function. */
    final Set<SourceLine> body = new HashSet<>();

    CounterTally(int name) {
        this.name = name;
    }

    void add(RecordView record) {
        if (record.kind() == RecordView.LINE_COUNTER) {
            Map<SourceLine, Long> counts = record.has(RecordView.IN_CALLEES) ? inCallees : lines;
            counts.merge(SourceLine.of(record), record.amount(), Long::sum);
            if (record.has(RecordView.IN_KERNELS_BODY)) {
                body.add(SourceLine.of(record));
            }
            return;
        }
        launches++;
        isRatio = record.has(RecordView.RATIO);
        if (isRatio) {
            numerator += Double.longBitsToDouble(record.amount());
            denominator += Double.longBitsToDouble(record.handle());
        } else {
            sum += record.amount();
        }
    }

    long withCallees(SourceLine line) {
        return lines.getOrDefault(line, 0L) + inCallees.getOrDefault(line, 0L);
    }

    void add(CounterTally other) {
        launches += other.launches;
        sum += other.sum;
        isRatio |= other.isRatio;
        numerator += other.numerator;
        denominator += other.denominator;
        body.addAll(other.body);
        other.lines.forEach((line, count) -> lines.merge(line, count, Long::sum));
        other.inCallees.forEach((line, count) -> inCallees.merge(line, count, Long::sum));
    }
}
