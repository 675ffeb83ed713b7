package dev.gpuprof.internal.cli.duel;

import dev.gpuprof.internal.cli.compare.Comparison;
import dev.gpuprof.internal.cli.compare.Entry;
import dev.gpuprof.internal.cli.compare.EntryComparison;
import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.cli.compare.Rules;
import dev.gpuprof.internal.duel.DuelProtocol.Turn;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import dev.gpuprof.internal.stats.CountRates;
import dev.gpuprof.internal.stats.CountRates.Judgement;
import dev.gpuprof.internal.stats.CountRates.Outcome;
import dev.gpuprof.internal.stats.CountRates.Series;
import dev.gpuprof.internal.text.Units;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The exact metrics of a duel's two sides, each as its total over all the side's operations. */
final class Counts {
    private static final String PEAK = Metric.keyOfTotal(Metrics.PEAK_BYTES);
    private static final String LEAKED = Metric.keyOfTotal(Metrics.LEAKED_BYTES);

    private final Map<String, Count> base;
    private final Map<String, Count> next;
    private final Map<String, String> unknownOfBase;
    private final Map<String, String> unknownOfNext;
    private final @Nullable Count peakOfBase;
    private final @Nullable Count peakOfNext;

    private record Count(Metric kind, Series series) {
        Metric perOperation(double rate) {
            return with(rate).perOperation(1);
        }

        Metric ofLastTurn() {
            return with(series.counts()[series.counts().length - 1]);
        }

        boolean isAlways(double value) {
            return Arrays.stream(series.counts()).allMatch(count -> count == value);
        }

        private Metric with(double value) {
            return new Metric(
                    kind.scope(),
                    kind.name(),
                    kind.kind(),
                    kind.unit(),
                    BigDecimal.valueOf(value),
                    kind.atLeast(),
                    null);
        }
    }

    Counts(List<Turn> baseTurns, List<Turn> nextTurns) {
        base = byKey(baseTurns);
        next = byKey(nextTurns);
        unknownOfBase = notMeasured(baseTurns);
        unknownOfNext = notMeasured(nextTurns);
        base.keySet().removeAll(unknownOfBase.keySet());
        next.keySet().removeAll(unknownOfNext.keySet());
        peakOfBase = base.remove(PEAK);
        peakOfNext = next.remove(PEAK);
    }

    // A total is unknown if one turn's share of it is.
    private static Map<String, String> notMeasured(List<Turn> turns) {
        Map<String, String> reasons = new LinkedHashMap<>();
        turns.forEach(turn -> reasons.putAll(turn.counts().notMeasured()));
        return reasons;
    }

    // A turn has no metrics for a kernel that it did not launch.
    private static Map<String, Count> byKey(List<Turn> turns) {
        double[] operations =
                turns.stream().mapToDouble(turn -> turn.time().operations()).toArray();
        Map<String, Count> counts = new LinkedHashMap<>();
        for (int i = 0; i < turns.size(); i++) {
            for (Metric metric : turns.get(i).counts().measured()) {
                Count known = counts.get(metric.key());
                Series series = known == null ? new Series(new double[turns.size()], operations) : known.series();
                series.counts()[i] = metric.value().doubleValue();
                if (known == null || metric.isLowerBound()) {
                    counts.put(metric.key(), new Count(metric, series));
                }
            }
        }
        return counts;
    }

    boolean areAllZero() {
        return List.of(base, next).stream()
                .flatMap(side -> side.values().stream())
                .allMatch(count -> count.series().rate() == 0);
    }

    /** Whether more turns would tell no more. */
    boolean areDecided() {
        return next.values().stream()
                .map(count -> judge(count).outcome())
                .noneMatch(outcome -> outcome == Outcome.UNDECIDED || outcome == Outcome.SAME_SO_FAR);
    }

    // What only one side has, or sees only in part, has no rates to judge, and is compared as it is.
    private Judgement judge(Count now) {
        Count old = base.get(now.kind().key());
        return old == null || old.kind().isLowerBound() || now.kind().isLowerBound()
                ? new Judgement(
                        Outcome.MORE,
                        old == null ? 0 : old.series().rate(),
                        now.series().rate())
                : CountRates.judge(old.series(), now.series());
    }

    Comparison compare(String id) {
        List<Row> rows = new ArrayList<>();
        Map<String, Metric> before = new LinkedHashMap<>();
        base.forEach((key, old) -> before.put(key, old.perOperation(old.series().rate())));
        List<Metric> after = new ArrayList<>();
        next.forEach((key, count) -> {
            Judgement judgement = judge(count);
            Outcome outcome = judgement.outcome();
            Metric now = count.perOperation(judgement.ofNext());
            Count ofBase = base.get(key);
            if (ofBase != null) {
                before.put(key, ofBase.perOperation(judgement.ofBase()));
            }
            Metric old = before.getOrDefault(key, now);
            // The comparison is exact, so it gets the base's value where the difference is only that of the edges.
            after.add(outcome == Outcome.MORE || outcome == Outcome.FEWER ? now : old);
            if (outcome == Outcome.UNDECIDED) {
                rows.add(inconclusive(id, old, now, "more, but in too few calls to tell; raise --time-limit"));
            } else if (outcome == Outcome.MORE_UNLESS_FIXTURE) {
                rows.add(inconclusive(
                        id, old, now, "more, unless a fixture does it; keep fixtures out with Gpu.unrecorded()"));
            }
        });
        if (peakOfBase != null && hasSettled(peakOfBase)) {
            before.put(PEAK, peakOfBase.ofLastTurn());
            if (peakOfNext != null) {
                after.add(peakOfNext.ofLastTurn());
            }
        } else if (peakOfBase != null) {
            rows.add(new Row(
                    Verdict.NOTED, id, Metrics.PEAK_BYTES, "", "", "not gated: the base's memory is not steady"));
        }
        EntryComparison exact = new EntryComparison(
                Entry.ofCounts(id, List.copyOf(before.values()), unknownOfBase),
                Entry.ofCounts(id, after, unknownOfNext),
                Rules.NONE,
                Set.of());
        rows.addAll(exact.rows());
        return new Comparison(rows, 1, exact.gated());
    }

    // Otherwise the peak depends on how many calls a side made, or on when a collection released its buffers.
    private boolean hasSettled(Count peak) {
        Count growth = base.get(LEAKED);
        return peak.isAlways(peak.series().counts()[0]) && growth != null && growth.isAlways(0);
    }

    private static Row inconclusive(String id, Metric old, Metric now, String remark) {

        return new Row(
                Verdict.INCONCLUSIVE,
                id,
                old.label(),
                Units.number(old.value().doubleValue()) + " " + old.unit(),
                Units.number(now.value().doubleValue()) + " " + now.unit(),
                remark);
    }
}
