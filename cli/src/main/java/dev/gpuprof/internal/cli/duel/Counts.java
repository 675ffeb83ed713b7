package dev.gpuprof.internal.cli.duel;

import dev.gpuprof.internal.cli.compare.Comparison;
import dev.gpuprof.internal.cli.compare.Entry;
import dev.gpuprof.internal.cli.compare.EntryComparison;
import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.cli.compare.Thresholds;
import dev.gpuprof.internal.duel.DuelProtocol.Turn;
import dev.gpuprof.internal.results.JmhLabels;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.stats.CountRates;
import dev.gpuprof.internal.stats.CountRates.Outcome;
import dev.gpuprof.internal.stats.CountRates.Series;
import dev.gpuprof.internal.text.Units;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The exact metrics of a duel's two sides, each as its total over all the side's operations. */
final class Counts {
    private final Map<String, Count> base;
    private final Map<String, Count> next;
    private final Map<String, String> unknownOfBase;
    private final Map<String, String> unknownOfNext;

    private record Count(Metric kind, Series series) {
        Metric perOperation() {
            Metric total = new Metric(
                    kind.scope(),
                    kind.name(),
                    kind.kind(),
                    kind.unit(),
                    BigDecimal.valueOf(Arrays.stream(series.counts()).sum()),
                    kind.atLeast(),
                    null);
            return JmhLabels.perOperation(
                    total, (long) Arrays.stream(series.operations()).sum());
        }
    }

    Counts(List<Turn> baseTurns, List<Turn> nextTurns) {
        base = byKey(baseTurns);
        next = byKey(nextTurns);
        unknownOfBase = notMeasured(baseTurns);
        unknownOfNext = notMeasured(nextTurns);
        base.keySet().removeAll(unknownOfBase.keySet());
        next.keySet().removeAll(unknownOfNext.keySet());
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
                .map(this::judge)
                .noneMatch(outcome -> outcome == Outcome.UNDECIDED || outcome == Outcome.SAME_SO_FAR);
    }

    // What only one side has, or sees only in part, has no rates to judge, and is compared as it is.
    private Outcome judge(Count now) {
        Count old = base.get(now.kind().key());
        return old == null || old.kind().isLowerBound() || now.kind().isLowerBound()
                ? Outcome.MORE
                : CountRates.judge(old.series(), now.series());
    }

    Comparison compare(String id) {
        List<Row> rows = new ArrayList<>();
        Map<String, Metric> before = new LinkedHashMap<>();
        base.forEach((key, old) -> before.put(key, old.perOperation()));
        List<Metric> after = new ArrayList<>();
        next.forEach((key, count) -> {
            Outcome outcome = judge(count);
            Metric now = count.perOperation();
            Metric old = before.getOrDefault(key, now);
            // The comparison is exact, so it gets the base's value where the difference is only that of the edges.
            after.add(outcome == Outcome.MORE || outcome == Outcome.FEWER ? now : old);
            if (outcome == Outcome.UNDECIDED) {
                rows.add(inconclusive(id, old, now, "more, but in too few calls to tell; raise --time-limit"));
            } else if (outcome == Outcome.MORE_UNLESS_FIXTURE) {
                rows.add(inconclusive(id, old, now, "more, unless a fixture does it; keep fixtures out with Gpu.unrecorded()"));
            }
        });
        EntryComparison exact = new EntryComparison(
                entry(id, List.copyOf(before.values()), unknownOfBase),
                entry(id, after, unknownOfNext),
                Thresholds.NONE);
        rows.addAll(exact.rows());
        return new Comparison(rows, 1, exact.gated());
    }

    private static Row inconclusive(String id, Metric old, Metric now, String remark) {
        String kernel =
                old.scope().equals(Metric.TOTAL) ? "" : " of " + old.scope().substring(Metric.KERNEL.length());
        return new Row(
                Verdict.INCONCLUSIVE,
                id,
                old.name() + kernel,
                Units.number(old.value().doubleValue()) + " " + old.unit(),
                Units.number(now.value().doubleValue()) + " " + now.unit(),
                remark);
    }

    private static Entry entry(String id, List<Metric> metrics, Map<String, String> notMeasured) {
        return new Entry(id, Path.of(""), "benchmark", false, false, List.of(), metrics, notMeasured, null);
    }
}
