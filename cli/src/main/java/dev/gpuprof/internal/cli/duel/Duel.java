package dev.gpuprof.internal.cli.duel;

import dev.gpuprof.GpuVerdict;
import dev.gpuprof.internal.cli.compare.Comparison;
import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.duel.DuelProtocol;
import dev.gpuprof.internal.duel.DuelProtocol.Turn;
import dev.gpuprof.internal.stats.PairedTimes;
import dev.gpuprof.internal.stats.RatioInterval;
import dev.gpuprof.internal.stats.TurnTime;
import dev.gpuprof.internal.text.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** One benchmark in two live JVMs. Only one runs at a time, and who goes first in a pair is random. */
final class Duel {
    private static final int DISCARDED_PAIRS = 10;
    private static final int FEWEST_PAIRS = 10;
    private static final int FIRST_LOOK = 30;
    private static final int FEWEST_PAIRS_WITHOUT_TIMES = 3;

    private final String id;
    private final double threshold;
    private final Duration timeLimit;
    private final Consumer<String> progress;
    private final Random order = new Random();
    private final List<Turn> baseTurns = new ArrayList<>();
    private final List<Turn> nextTurns = new ArrayList<>();
    private final PairedTimes times = new PairedTimes();
    private final KernelErrors baseErrors = new KernelErrors();
    private final KernelErrors nextErrors = new KernelErrors();
    private int nextLook = FIRST_LOOK;

    private record Pair(Turn ofBase, Turn ofNext) {}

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
        do {
            keep(pair(base, next));
        } while (!isDecided(elapsed.getAsLong()));
        for (Side side : List.of(base, next)) {
            side.send(DuelProtocol.STOP);
        }
        base.awaitExit();
        next.awaitExit();
        return outcome();
    }

    private void keep(Pair pair) {
        baseTurns.add(pair.ofBase());
        nextTurns.add(pair.ofNext());
        times.add(pair.ofBase().time(), pair.ofNext().time());
    }

    private Pair pair(Side base, Side next) throws InterruptedException {
        boolean baseFirst = order.nextBoolean();
        Turn first = turn(baseFirst ? base : next);
        Turn second = turn(baseFirst ? next : base);
        Pair pair = baseFirst ? new Pair(first, second) : new Pair(second, first);
        baseErrors.addAll(pair.ofBase().errors());
        nextErrors.addAll(pair.ofNext().errors());
        return pair;
    }

    // A side answers when it is parked again, so its work never overlaps the other's turn.
    private static Turn turn(Side side) throws InterruptedException {
        side.send(DuelProtocol.GO);
        return Turn.decode(side.receive());
    }

    private boolean isDecided(long elapsedNanos) {
        int pairs = baseTurns.size();
        boolean isTimed = times.timedPairs() > 0;
        if (elapsedNanos > timeLimit.toNanos()) {
            return pairs >= (isTimed ? FEWEST_PAIRS : FEWEST_PAIRS_WITHOUT_TIMES);
        }
        if (pairs < nextLook || !PairedTimes.hasSeenRareCalls(fewestCalls(), elapsedNanos, timeLimit.toNanos())) {
            return false;
        }
        nextLook = pairs + pairs / 4;
        if (isTimed) {
            // Every look is another chance to be wrong, so stopping early takes more confidence than the final verdict.
            PairedTimes.Estimate estimate = times.estimate(0.999);
            if (estimate.isInDoubt() || gate(estimate.interval()) == Verdict.INCONCLUSIVE) {
                progress.accept("  so far " + estimate.interval());
                return false;
            }
        }
        return new Counts(baseTurns, nextTurns).areDecided();
    }

    private long fewestCalls() {
        return Math.min(
                baseTurns.stream().mapToLong(Turn::calls).sum(),
                nextTurns.stream().mapToLong(Turn::calls).sum());
    }

    private Comparison outcome() {
        Counts counts = new Counts(baseTurns, nextTurns);
        Comparison ofCounts = counts.compare(id);
        List<Row> rows = new ArrayList<>(ofCounts.rows());
        rows.addAll(nextErrors.compareWith(baseErrors, id));
        if (times.timedPairs() > 0) {
            rows.add(timeRow());
            return new Comparison(rows, 1, ofCounts.gated() + 1);
        }
        if (hasTimes(baseTurns) && hasTimes(nextTurns)) {
            rows.add(new Row(
                    Verdict.INCONCLUSIVE,
                    id,
                    "gpu.time",
                    time(baseTurns, true),
                    time(nextTurns, true),
                    "kernels are so rare that no pair of turns had one on both sides; raise --time-limit"));
            return new Comparison(rows, 1, ofCounts.gated() + 1);
        }
        if (counts.areAllZero()) {
            rows.add(Row.about(id, Verdict.NOTED, "it uses no GPU"));
            return new Comparison(rows, 1, 0);
        }
        rows.add(Row.about(id, Verdict.NOTED, "no kernel times, so only counts are gated" + watched()));
        return new Comparison(rows, 1, ofCounts.gated());
    }

    private static boolean hasTimes(List<Turn> turns) {
        return turns.stream().anyMatch(turn -> turn.time().nanos() > 0);
    }

    private String watched() {
        return ", over " + Units.count(fewestCalls(), "call", "calls");
    }

    private Verdict gate(RatioInterval interval) {
        return switch (interval.verdict(threshold)) {
            case SLOWER -> Verdict.REGRESSED;
            case FASTER -> Verdict.IMPROVED;
            case SAME, INCONCLUSIVE -> interval.upper() <= 1 + threshold / 100 ? Verdict.SAME : Verdict.INCONCLUSIVE;
        };
    }

    private Row timeRow() {
        PairedTimes.Estimate estimate = times.estimate(0.95);
        RatioInterval interval = estimate.interval();
        GpuVerdict verdict = interval.verdict(threshold);
        Verdict gate = gate(interval);
        String word = gate == Verdict.SAME && verdict != GpuVerdict.SAME ? "not slower" : verdict.name();
        return new Row(
                gate,
                id,
                "gpu.time",
                time(baseTurns, estimate.isOfSums()),
                time(nextTurns, estimate.isOfSums()),
                word + ": " + interval + watched() + (estimate.isOfSums() ? ", by their sums" : ""));
    }

    private static String time(List<Turn> turns, boolean isOfSums) {
        List<TurnTime> all = turns.stream().map(Turn::time).toList();
        double typical = PairedTimes.typicalNanos(all);
        return Units.time(isOfSums || typical == 0 ? PairedTimes.meanNanos(all) : typical) + "/op";
    }
}
