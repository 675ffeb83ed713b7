package dev.gpuprof.internal.stats;

import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Judges one count of two sides by its total over all their operations. A count that comes in a minority of calls is
 * never quite equal, since each side starts and ends somewhere between two such calls, so those edges are allowed for.
 */
public final class CountRates {
    private static final double ROUNDING = 1e-12;
    /** Equal rates are settled once the allowance is this share of what the minority of calls adds. */
    private static final double SETTLED = 0.05;

    public enum Outcome {
        MORE,
        FEWER,
        SAME,
        /** Equal within the allowance, which more turns would still narrow. */
        SAME_SO_FAR,
        /** The new side has shown more, but too seldom to tell. */
        UNDECIDED
    }

    private CountRates() {}

    /** One side's count and number of operations in each turn. */
    public record Series(double[] counts, double[] operations) {
        public double rate() {
            return total() / allOperations();
        }

        private double total() {
            return Arrays.stream(counts).sum();
        }

        private double allOperations() {
            return Arrays.stream(operations).sum();
        }

        private DoubleStream beyond(double rate) {
            return IntStream.range(0, counts.length).mapToDouble(i -> counts[i] - rate * operations[i]);
        }

        private double lowestRate() {
            return IntStream.range(0, counts.length)
                    .mapToDouble(i -> counts[i] / operations[i])
                    .min()
                    .orElseThrow();
        }

        /** About what one rare call adds. */
        private double largestStep() {
            return beyond(rate()).map(Math::abs).max().orElseThrow();
        }

        /** How far the total may be from the long run's: as far as the running total strays from a straight line. */
        private double edge() {
            double ahead = 0;
            double most = 0;
            double least = 0;
            for (double step : beyond(rate()).toArray()) {
                ahead += step;
                most = Math.max(most, ahead);
                least = Math.min(least, ahead);
            }
            // A periodic count strays by two steps at most. One that strays further is random, and may end further off.
            return most - least <= 2 * largestStep() ? most - least : 2 * (most - least);
        }

        /** What every turn has besides a fixed count for each operation; empty if all turns are of one length. */
        private OptionalDouble perTurn() {
            return IntStream.range(1, counts.length)
                    .filter(i -> operations[i] != operations[0])
                    .limit(1)
                    .mapToDouble(i -> {
                        double slope = (counts[i] - counts[0]) / (operations[i] - operations[0]);
                        double fixed = counts[0] - slope * operations[0];
                        boolean fits = beyond(slope).allMatch(rest -> Math.abs(rest - fixed) <= ROUNDING * total());
                        return fits && slope >= 0 ? Math.max(0, fixed) : 0;
                    })
                    .findFirst();
        }

        private Series less(double perTurn) {
            return new Series(
                    Arrays.stream(counts).map(count -> count - perTurn).toArray(), operations);
        }
    }

    public static Outcome judge(Series base, Series next) {
        // An iteration's fixture runs once a turn, so it would weigh more on the side with fewer operations in a turn.
        double fixture = DoubleStream.concat(base.perTurn().stream(), next.perTurn().stream())
                .min()
                .orElse(0);
        double rounding = ROUNDING * Math.max(Math.abs(base.rate()), Math.abs(next.rate()));
        return judge(base.less(fixture), next.less(fixture), rounding);
    }

    private static Outcome judge(Series base, Series next, double rounding) {
        double gap = next.rate() - base.rate();
        // Either side may have ended just before a call of a kind that only the other has shown.
        double allowance = Math.max(base.edge(), next.largestStep()) / base.allOperations()
                + Math.max(next.edge(), base.largestStep()) / next.allOperations();
        if (Math.abs(gap) > allowance + rounding) {
            return gap > 0 ? Outcome.MORE : Outcome.FEWER;
        }
        double floor = Math.min(base.lowestRate(), next.lowestRate());
        double ofMinority = base.rate() - floor;
        if (allowance <= SETTLED * ofMinority + rounding) {
            return Outcome.SAME;
        }
        boolean hasShownMore =
                gap > rounding && next.beyond(floor).sum() > base.beyond(floor).sum() + rounding * next.allOperations();
        return hasShownMore && allowance > ofMinority ? Outcome.UNDECIDED : Outcome.SAME_SO_FAR;
    }
}
