package dev.gpuprof.internal.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Looks for slow turns that one side has and the other lacks. Noise has no side, as the order in a pair is random. */
final class SlowTurns {
    /** In standard deviations. Chance reaches it, at some depth of the tail, about once in 2,000 comparisons. */
    private static final double LEAD = 4;
    /** Slow turns that add a smaller share to the sum do not matter. */
    private static final double SMALLEST_SHARE = 0.01;
    /** A turn is unmatched if it loses this many times as much as any turn of the other side. */
    private static final double UNMATCHED = 2.5;

    private final List<TurnTime> own;
    private final List<TurnTime> other;
    private final double usualRatio;
    private final double[] unmatchedShares;

    /** @param usualRatio the most that a typical turn of this side takes, over one of the other */
    SlowTurns(List<TurnTime> own, List<TurnTime> other, double usualRatio) {
        this.own = own;
        this.other = other;
        this.usualRatio = usualRatio;
        double worstOfOther = Math.max(
                Arrays.stream(lostNanos(other)).max().orElseThrow(),
                other.stream().mapToDouble(TurnTime::nanos).average().orElseThrow());
        double expected = usualRatio
                * PairedTimes.meanNanos(other)
                * own.stream().mapToDouble(TurnTime::operations).sum();
        unmatchedShares = Arrays.stream(lostNanos(own))
                .filter(lost -> lost > UNMATCHED * Math.max(1, usualRatio) * worstOfOther)
                .map(lost -> lost / expected)
                .toArray();
    }

    /** How much longer each turn took than its operations usually do. */
    private static double[] lostNanos(List<TurnTime> turns) {
        double typical = PairedTimes.typicalNanos(turns);
        return turns.stream()
                .mapToDouble(turn -> turn.nanos() - typical * turn.operations())
                .toArray();
    }

    /** A sign test on the most uneven pairs, for any number of them: is this side the slower one too often? */
    boolean outnumberTheOthers() {
        double[] gaps = IntStream.range(0, own.size())
                .mapToObj(
                        i -> own.get(i).meanNanos() - usualRatio * other.get(i).meanNanos())
                .sorted(Comparator.comparingDouble(gap -> -Math.abs(gap)))
                .mapToDouble(Double::doubleValue)
                .toArray();
        double smallest = SMALLEST_SHARE * usualRatio * PairedTimes.meanNanos(other) * gaps.length;
        double lead = 0;
        double added = 0;
        for (int i = 0; i < gaps.length; i++) {
            lead += Math.signum(gaps[i]);
            added += gaps[i];
            if (lead >= LEAD * Math.sqrt(i + 1) && added >= smallest) {
                return true;
            }
        }
        return false;
    }

    boolean hasUnmatched() {
        return Arrays.stream(unmatchedShares).sum() >= SMALLEST_SHARE;
    }

    /** What unmatched turns add to the sum. A lone one counts as a stall of the machine. */
    double unmatchedShare() {
        return unmatchedShares.length < 2 ? 0 : Arrays.stream(unmatchedShares).sum();
    }

    /** The ratio of the sums, forgiving this side one stall. */
    double ratioWithoutTheSlowest() {
        List<TurnTime> rest = new ArrayList<>(own);
        rest.remove(
                own.stream().max(Comparator.comparingDouble(TurnTime::nanos)).orElseThrow());
        return PairedTimes.meanNanos(rest) / PairedTimes.meanNanos(other);
    }
}
