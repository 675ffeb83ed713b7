package dev.gpuprof.internal.stats;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Judges one count of two sides by its total over all their operations. A count that comes in a minority of calls is
 * never quite equal, since each side starts and ends somewhere between two such calls, so those edges are allowed for.
 */
public final class CountRates {
    private static final double ROUNDING = 1e-12;
    private static final double STANDARD_ERRORS = 3;
    /** Equal rates are settled once the allowance is this share of what the minority of calls adds. */
    private static final double SETTLED = 0.05;

    public enum Outcome {
        MORE,
        FEWER,
        SAME,
        /** Equal within the allowance, which more turns would still narrow. */
        SAME_SO_FAR,
        /** The new side has shown more, but too seldom to tell. */
        UNDECIDED,
        /** As many in each turn, over fewer operations: an iteration's fixture, or slow calls that end the turns. */
        MORE_UNLESS_FIXTURE
    }

    /** The counts per operation are those that decided: without a fixture's share, or of the usual call. */
    public record Judgement(Outcome outcome, double ofBase, double ofNext) {}

    private CountRates() {}

    /** One side's count and number of operations in each turn. */
    @SuppressWarnings("ArrayRecordComponent") // never compared or hashed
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

        /**
         * The count of a call that is not a rare one, if most turns hold only such calls.
         *
         * @param grain the operations of a call, as far as the lengths of all turns tell
         */
        private OptionalDouble usualRate(long grain) {
            double lowest = lowestRate();
            double[] lengths = IntStream.range(0, counts.length)
                    .filter(i -> counts[i] / operations[i] == lowest)
                    .mapToDouble(i -> operations[i])
                    .toArray();
            // Turns of 14 calls that hold one rare call each share a rate too, but none of another length does.
            return 2 * lengths.length > counts.length && commonDivisor(Arrays.stream(lengths)) == grain
                    ? OptionalDouble.of(lowest)
                    : OptionalDouble.empty();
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

        private DoubleSummaryStatistics lengths() {
            return Arrays.stream(operations).summaryStatistics();
        }

        /** Where a straight line through the turns meets zero operations; empty if the turns give no such line. */
        private Optional<Fixture> fixture() {
            int turns = counts.length;
            double length = lengths().getAverage();
            double mean = total() / turns;
            double spread = sum(i -> Math.pow(operations[i] - length, 2));
            if (turns < 3 || spread == 0) {
                return Optional.empty();
            }
            double slope = sum(i -> (operations[i] - length) * (counts[i] - mean)) / spread;
            double fixed = mean - slope * length;
            double scatter = sum(i -> Math.pow(counts[i] - fixed - slope * operations[i], 2)) / (turns - 2);
            double error = STANDARD_ERRORS * Math.sqrt(scatter * (1.0 / turns + length * length / spread));
            return Optional.of(new Fixture(fixed > error ? Math.rint(fixed) : 0, error));
        }

        private double sum(IntToDoubleFunction ofTurn) {
            return IntStream.range(0, counts.length).mapToDouble(ofTurn).sum();
        }

        private Series less(double perTurn) {
            return new Series(
                    Arrays.stream(counts).map(count -> count - perTurn).toArray(), operations);
        }
    }

    /** What each turn has whatever its length, give or take the error. */
    private record Fixture(double count, double error) {}

    public static Judgement judge(Series base, Series next) {
        double rounding = ROUNDING * Math.max(Math.abs(base.rate()), Math.abs(next.rate()));
        Judgement plain = judge(base, next, 0, rounding);
        // An iteration's fixture runs once a turn, so it would weigh more on the side with fewer operations in a turn.
        Fixture fixture = Stream.concat(base.fixture().stream(), next.fixture().stream())
                .min(Comparator.comparingDouble(Fixture::count))
                .orElse(new Fixture(0, 0));
        double perTurn = DoubleStream.concat(Arrays.stream(base.counts()), Arrays.stream(next.counts()))
                .reduce(fixture.count(), Math::min);
        if (perTurn <= 0) {
            return plain;
        }
        double doubt = fixture.error()
                * Math.abs(1 / next.lengths().getAverage() - 1 / base.lengths().getAverage());
        Judgement rest = judge(base.less(perTurn), next.less(perTurn), doubt, rounding);
        return plain.outcome() == Outcome.MORE
                        && rest.outcome() != Outcome.MORE
                        && areClearlyShorter(next.lengths(), base.lengths())
                ? new Judgement(Outcome.MORE_UNLESS_FIXTURE, plain.ofBase(), plain.ofNext())
                : rest;
    }

    /** By a third, or by well more than turns vary. */
    private static boolean areClearlyShorter(DoubleSummaryStatistics turns, DoubleSummaryStatistics others) {
        double range = Math.min(turns.getMax() - turns.getMin(), others.getMax() - others.getMin());
        return others.getAverage() - turns.getAverage() > Math.min(others.getAverage() / 3, 3 * range);
    }

    private static Judgement judge(Series base, Series next, double doubt, double rounding) {
        Outcome ofTotals = judgeTotals(base, next, doubt, rounding);
        if (ofTotals != Outcome.MORE && ofTotals != Outcome.FEWER) {
            // The allowance for a large and rare count must not hide a little more in every call.
            long grain = commonDivisor(
                    DoubleStream.concat(Arrays.stream(base.operations()), Arrays.stream(next.operations())));
            OptionalDouble was = base.usualRate(grain);
            OptionalDouble is = next.usualRate(grain);
            if (was.isPresent() && is.isPresent() && is.getAsDouble() > was.getAsDouble()) {
                return new Judgement(Outcome.MORE, was.getAsDouble(), is.getAsDouble());
            }
        }
        return new Judgement(ofTotals, base.rate(), next.rate());
    }

    private static long commonDivisor(DoubleStream wholeNumbers) {
        return wholeNumbers
                .mapToObj(number -> BigInteger.valueOf((long) number))
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .longValue();
    }

    private static Outcome judgeTotals(Series base, Series next, double doubt, double rounding) {
        double gap = next.rate() - base.rate();
        // Either side may have ended just before a call of a kind that only the other has shown.
        double allowance = Math.max(base.edge(), next.largestStep()) / base.allOperations()
                + Math.max(next.edge(), base.largestStep()) / next.allOperations()
                + doubt;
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
