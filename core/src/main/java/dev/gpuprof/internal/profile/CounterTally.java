package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.shim.RecordView;
import java.util.HashMap;
import java.util.Map;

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

    CounterTally(int name) {
        this.name = name;
    }

    void add(RecordView record) {
        if (record.kind() == RecordView.LINE_COUNTER) {
            Map<SourceLine, Long> counts = record.has(RecordView.IN_CALLEES) ? inCallees : lines;
            counts.merge(SourceLine.of(record), record.amount(), Long::sum);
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
        other.lines.forEach((line, count) -> lines.merge(line, count, Long::sum));
        other.inCallees.forEach((line, count) -> inCallees.merge(line, count, Long::sum));
    }
}
