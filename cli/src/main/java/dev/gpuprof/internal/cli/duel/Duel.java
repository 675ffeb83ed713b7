package dev.gpuprof.internal.cli.duel;

import dev.gpuprof.GpuVerdict;
import dev.gpuprof.internal.cli.compare.Comparison;
import dev.gpuprof.internal.cli.compare.Entry;
import dev.gpuprof.internal.cli.compare.EntryComparison;
import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.cli.compare.Thresholds;
import dev.gpuprof.internal.duel.DuelProtocol;
import dev.gpuprof.internal.duel.DuelProtocol.Turn;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.stats.RatioInterval;
import dev.gpuprof.internal.text.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** One benchmark in two live JVMs. Only one runs at a time, and who goes first in a pair is random. */
final class Duel {
    private static final int DISCARDED_PAIRS = 10;
    private static final int FEWEST_PAIRS = 10;
    private static final int PAIRS_BETWEEN_LOOKS = 10;
    private static final int FIRST_LOOK = 30;
    private static final int PAIRS_WITHOUT_TIMES = 3;

    private final String id;
    private final double threshold;
    private final Duration timeLimit;
    private final Consumer<String> progress;
    private final Random order = new Random();
    private final List<Turn> baseTurns = new ArrayList<>();
    private final List<Turn> nextTurns = new ArrayList<>();
    private final List<Double> ratios = new ArrayList<>();

    Duel(String id, double threshold, Duration timeLimit, Consumer<String> progress) {
        this.id = id;
        this.threshold = threshold;
        this.timeLimit = timeLimit;
        this.progress = progress;
    }

    Comparison fight(Side base, Side next) throws InterruptedException {
        base.receive();
        next.receive();
        // The first turn holds the trial's set-up, however long that is.
        pair(base, next);
        long start = System.nanoTime();
        LongSupplier elapsed = () -> System.nanoTime() - start;
        for (int i = 1; i < DISCARDED_PAIRS && elapsed.getAsLong() < timeLimit.toNanos() / 10; i++) {
            pair(base, next);
        }
        baseTurns.clear();
        nextTurns.clear();
        ratios.clear();
        do {
            pair(base, next);
        } while (!isDecided(elapsed.getAsLong()));
        for (Side side : List.of(base, next)) {
            side.send(DuelProtocol.STOP);
        }
        base.awaitExit();
        next.awaitExit();
        return outcome();
    }

    private void pair(Side base, Side next) throws InterruptedException {
        boolean baseFirst = order.nextBoolean();
        Turn first = turn(baseFirst ? base : next);
        Turn second = turn(baseFirst ? next : base);
        Turn ofBase = baseFirst ? first : second;
        Turn ofNext = baseFirst ? second : first;
        baseTurns.add(ofBase);
        nextTurns.add(ofNext);
        if (ofBase.nanosPerOperation() > 0 && ofNext.nanosPerOperation() > 0) {
            ratios.add(ofNext.nanosPerOperation() / ofBase.nanosPerOperation());
        }
    }

    // A side answers when it is parked again, so its work never overlaps the other's turn.
    private static Turn turn(Side side) throws InterruptedException {
        side.send(DuelProtocol.GO);
        return Turn.decode(side.receive());
    }

    private boolean isDecided(long elapsedNanos) {
        if (ratios.isEmpty()) {
            return baseTurns.size() >= PAIRS_WITHOUT_TIMES;
        }
        if (elapsedNanos > timeLimit.toNanos() && baseTurns.size() >= FEWEST_PAIRS) {
            return true;
        }
        if (ratios.size() < FIRST_LOOK || baseTurns.size() % PAIRS_BETWEEN_LOOKS != 0) {
            return false;
        }
        // Every look is another chance to be wrong, so stopping early takes more confidence than the final verdict.
        RatioInterval interval = RatioInterval.of(ratios, 0.999);
        if (ratios.size() % (10 * PAIRS_BETWEEN_LOOKS) == 0) {
            progress.accept("  so far " + interval);
        }
        return interval.verdict(threshold) != GpuVerdict.INCONCLUSIVE;
    }

    private Comparison outcome() {
        EntryComparison counts = new EntryComparison(entry(baseTurns), entry(nextTurns), Thresholds.NONE);
        List<Row> rows = new ArrayList<>(counts.rows());
        if (ratios.isEmpty()) {
            boolean anyWork = Stream.concat(baseTurns.stream(), nextTurns.stream())
                    .anyMatch(turn -> !turn.counts().isEmpty());
            rows.add(Row.about(
                    id, Verdict.NOTED, anyWork ? "no kernel times, so only counts are gated" : "it uses no GPU"));
            return new Comparison(rows, 1, counts.gated());
        }
        RatioInterval interval = RatioInterval.of(ratios, 0.95);
        GpuVerdict verdict = interval.verdict(threshold);
        Verdict gate =
                switch (verdict) {
                    case SLOWER -> Verdict.REGRESSED;
                    case FASTER -> Verdict.IMPROVED;
                    case SAME, INCONCLUSIVE ->
                        interval.upper() <= 1 + threshold / 100 ? Verdict.SAME : Verdict.INCONCLUSIVE;
                };
        String word = gate == Verdict.SAME && verdict != GpuVerdict.SAME ? "not slower" : verdict.name();
        rows.add(new Row(gate, id, "gpu.time", medianTime(baseTurns), medianTime(nextTurns), word + ": " + interval));
        return new Comparison(rows, 1, counts.gated() + 1);
    }

    private Entry entry(List<Turn> turns) {
        Map<String, Metric> kinds = new LinkedHashMap<>();
        Map<String, List<Double>> samples = new HashMap<>();
        turns.stream().flatMap(turn -> turn.counts().stream()).forEach(count -> {
            kinds.put(count.key(), count);
            samples.computeIfAbsent(count.key(), key -> new ArrayList<>())
                    .add(count.value().doubleValue());
        });
        List<Metric> metrics = kinds.values().stream()
                .map(count -> {
                    List<Double> all = new ArrayList<>(samples.getOrDefault(count.key(), List.of()));
                    all.addAll(Collections.nCopies(turns.size() - all.size(), 0.0));
                    return count.withSamples(all);
                })
                .toList();
        return new Entry(id, Path.of(""), "benchmark", false, false, List.of(), metrics, Map.of(), null);
    }

    private static String medianTime(List<Turn> turns) {
        double[] sorted =
                turns.stream().mapToDouble(Turn::nanosPerOperation).sorted().toArray();
        return Units.time(sorted[sorted.length / 2]) + "/op";
    }
}
