package dev.gpuprof.internal.stats;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * Judges the kernel times of turns taken in pairs. What users pay is the sum, but a few pre-empted kernels make a sum
 * too noisy to gate. So the median ratio stands in for it, for as long as the slow turns fall on both sides alike.
 */
public final class PairedTimes {
    /** With fewer calls on a side, one that comes once in 200 at random is too easily missed. */
    private static final int FEWEST_CALLS = 1000;

    private static final int BATCHES = 20;
    private static final double BEYOND_CHANCE = 0.9999;
    /** Sums that stray further from the median are worth more turns, even if chance could explain them. */
    private static final double STRAY = 1.05;
    /** Sums this far above the median never pass, even if chance could explain them. */
    private static final double GROSS = 1.2;

    private final List<TurnTime> base = new ArrayList<>();
    private final List<TurnTime> next = new ArrayList<>();
    private final List<Double> ratios = new ArrayList<>();

    /**
     * @param isInDoubt whether slow turns hint at another ratio, which more turns would confirm or dispel
     * @param isOfSums whether the interval is that of the sums, and not of the median
     */
    public record Estimate(RatioInterval interval, boolean isInDoubt, boolean isOfSums) {}

    /** Whether rare calls have had a fair chance to show. A longer time limit gives rarer ones that chance. */
    public static boolean hasSeenRareCalls(long calls, long elapsedNanos, long limitNanos) {
        return calls >= FEWEST_CALLS && elapsedNanos >= limitNanos / 4;
    }

    public void add(TurnTime ofBase, TurnTime ofNext) {
        base.add(ofBase);
        next.add(ofNext);
        if (ofBase.typicalNanos() > 0 && ofNext.typicalNanos() > 0) {
            ratios.add(ofNext.typicalNanos() / ofBase.typicalNanos());
        }
    }

    /** How many pairs ran kernels on both sides. An estimate needs one. */
    public int timedPairs() {
        return ratios.size();
    }

    public Estimate estimate(double confidence) {
        RatioInterval median = RatioInterval.of(ratios, confidence);
        if (median.lower() == 0) {
            return new Estimate(median, true, false);
        }
        RatioInterval sums = ratioOfSums(confidence);
        RatioInterval usual = RatioInterval.of(ratios, 0.95);
        RatioInterval likely = ratioOfSums(0.95);
        SlowTurns ofNext = new SlowTurns(next, base, usual.upper());
        SlowTurns ofBase = new SlowTurns(base, next, 1 / usual.lower());
        if (ofNext.outnumberTheOthers() || ofBase.outnumberTheOthers() || areApart(ratioOfSums(BEYOND_CHANCE), usual)) {
            // Slow phases that both sides have look one-sided until each side has been through several.
            return new Estimate(sums, !areApart(likely, usual), true);
        }
        // Short of proof, the sums still get a say: the interval reaches theirs, and allows for unmatched turns.
        double lower = Math.min(median.lower(), likely.upper());
        double upper = Math.max(median.upper() * (1 + ofNext.unmatchedShare()), likely.lower());
        // Slow calls that both sides share dilute a gain, so none is claimed that the sums do not show.
        double paid = ofNext.ratioWithoutTheSlowest();
        upper = Math.max(upper, paid > GROSS * median.ratio() ? paid : Math.min(1, paid));
        boolean isInDoubt = areApart(likely, usual)
                || ofNext.hasUnmatched()
                || Math.abs(Math.log(sums.ratio() / median.ratio())) > Math.log(STRAY);
        return new Estimate(new RatioInterval(median.ratio(), lower, upper, median.pairs()), isInDoubt, false);
    }

    private static boolean areApart(RatioInterval one, RatioInterval other) {
        return one.lower() > other.upper() || one.upper() < other.lower();
    }

    // The error comes from batches of consecutive pairs, since slow calls may come in phases.
    private RatioInterval ratioOfSums(double confidence) {
        int pairs = base.size();
        int batches = Math.min(BATCHES, pairs);
        double[] ofBase = relativeDeviations(base, batches);
        double[] ofNext = relativeDeviations(next, batches);
        double squares = IntStream.range(0, batches)
                .mapToDouble(batch -> Math.pow(ofNext[batch] - ofBase[batch], 2))
                .sum();
        double t = TDistribution.of(batches - 1).inverseCumulativeProbability((1 + confidence) / 2);
        double factor = Math.exp(t * Math.sqrt(squares * batches / (batches - 1)));
        double ratio = meanNanos(next) / meanNanos(base);
        return new RatioInterval(ratio, ratio / factor, ratio * factor, pairs);
    }

    /** Each batch's share of the time, less its share of the operations. */
    private static double[] relativeDeviations(List<TurnTime> turns, int batches) {
        double nanos = turns.stream().mapToDouble(TurnTime::nanos).sum();
        double operations = turns.stream().mapToDouble(TurnTime::operations).sum();
        double[] deviations = new double[batches];
        for (int i = 0; i < turns.size(); i++) {
            TurnTime turn = turns.get(i);
            deviations[i * batches / turns.size()] += turn.nanos() / nanos - turn.operations() / operations;
        }
        return deviations;
    }

    /** All the kernel time over all the operations. */
    public static double meanNanos(List<TurnTime> turns) {
        return turns.stream().mapToDouble(TurnTime::nanos).sum()
                / turns.stream().mapToDouble(TurnTime::operations).sum();
    }

    /** The kernel time of the median turn's median operation. */
    public static double typicalNanos(List<TurnTime> turns) {
        return turns.stream().mapToDouble(TurnTime::typicalNanos).sorted().toArray()[turns.size() / 2];
    }
}
