package dev.gpuprof.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.gpuprof.internal.stats.PairedTimes.Estimate;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairedTimesTest {
    private static final IntToDoubleFunction STEADY = call -> 1;

    private final Random random = new Random(1);

    private static IntToDoubleFunction every(int period, double cost) {
        return call -> call % period == period - 1 ? cost : 1;
    }

    private IntToDoubleFunction atRandom(int period, double cost) {
        return call -> random.nextInt(period) == 0 ? cost : 1;
    }

    /** A call of a millisecond, on a machine that delays one call in 20 by up to three more. */
    private TurnTime noisy(double cost) {
        double delay = random.nextInt(20) == 0 ? 3 * random.nextDouble() : 0;
        return TurnTime.ofOneCall(1e6 * (cost * (1 + 0.01 * random.nextGaussian()) + delay));
    }

    private Estimate estimate(int pairs, IntToDoubleFunction base, IntToDoubleFunction next) {
        PairedTimes times = new PairedTimes();
        for (int call = 0; call < pairs; call++) {
            times.add(noisy(base.applyAsDouble(call)), noisy(next.applyAsDouble(call)));
        }
        return times.estimate(0.95);
    }

    @ParameterizedTest
    @CsvSource({"3, 1.6", "8, 100", "8, 3", "50, 11", "200, 100"})
    void aPeriodicSlowCallIsJudgedByTheSums(int period, double cost) {
        // The machine adds 1.5 / 20 to the mean call of either side.
        double expected = (1.075 + (cost - 1) / period) / 1.075;

        RatioInterval interval = estimate(4000, STEADY, every(period, cost)).interval();

        assertThat(interval.ratio()).isCloseTo(expected, withinPercentage(3));
        assertThat(interval.lower()).isGreaterThan(1.1);
    }

    @ParameterizedTest
    @CsvSource({"3, 1.6", "8, 3", "50, 11", "100, 100"})
    void aRandomSlowCallNeverPasses(int period, double cost) {
        for (int trial = 0; trial < 20; trial++) {
            assertThat(estimate(1000, STEADY, atRandom(period, cost)).interval().upper())
                    .isGreaterThan(1.05);
        }
    }

    @Test
    void aSlowPhaseIsSeen() {
        RatioInterval interval =
                estimate(4000, STEADY, call -> call % 200 < 40 ? 2 : 1).interval();

        assertThat(interval.ratio()).isCloseTo(1.275 / 1.075, withinPercentage(3));
    }

    @Test
    void oneHugeCallIsAStallAndTwoAreNot() {
        Estimate one = estimate(300, STEADY, every(200, 100));
        Estimate two = estimate(400, STEADY, every(200, 100));

        assertThat(one.isInDoubt()).isTrue();
        assertThat(one.interval().upper()).isLessThan(1.01);
        assertThat(two.interval().upper()).isCloseTo(1 + 2 * 99 / (400 * 1.075), withinPercentage(3));
    }

    @Test
    void aGainOfTheUsualCallIsNoGainIfRareCallsEatIt() {
        IntToDoubleFunction shared = call -> call % 250 == 100 ? 1000 : 0.5;

        assertThat(estimate(1000, STEADY, call -> call % 8 == 0 ? 4.5 : 0.5)
                        .interval()
                        .upper())
                .isGreaterThan(0.95);
        // Three of the new side's four slow calls count: (3000 + 498 + 75) / (4000 + 996 + 75).
        assertThat(estimate(1000, every(250, 1000), shared).interval().upper()).isGreaterThan(0.69);
    }

    @Test
    void moreOfTheSlowCallsThatBothSidesHaveNeverPasses() {
        RatioInterval interval =
                estimate(1000, every(500, 200), every(125, 200)).interval();

        // Seven of the new side's eight slow calls count, against the base's two.
        assertThat(interval.upper()).isGreaterThan(0.97 * (1075 + 7 * 199) / (1075 + 2 * 199));
    }

    @Test
    void losingTheSlowCallsIsAGain() {
        assertThat(estimate(1000, every(8, 9), STEADY).interval().ratio())
                .isCloseTo(1.075 / 2.075, withinPercentage(3));
    }

    @Test
    void noiseAndSharedSlowCallsLeaveTheIntervalTight() {
        for (IntToDoubleFunction both : new IntToDoubleFunction[] {STEADY, every(200, 100), atRandom(50, 20)}) {
            long alarms = IntStream.range(0, 100)
                    .filter(trial -> estimate(1000, both, call -> both.applyAsDouble(call + trial))
                                    .interval()
                                    .upper()
                            > 1.015)
                    .count();

            assertThat(alarms)
                    .as("a 95% interval may miss upwards 2.5 times in 100")
                    .isLessThan(5);
        }
    }

    @Test
    void aSmallSlowdownOfEveryCallKeepsTheMediansPrecision() {
        RatioInterval interval = estimate(1000, STEADY, call -> 1.03).interval();

        assertThat(interval.lower()).isBetween(1.025, 1.031);
        assertThat(interval.upper()).isBetween(1.029, 1.035);
    }

    @Test
    void turnsWeighAsMuchAsTheirOperations() {
        PairedTimes times = new PairedTimes();
        for (int turn = 0; turn < 100; turn++) {
            times.add(new TurnTime(1, 10, 10), turn % 2 == 0 ? new TurnTime(1, 10, 10) : new TurnTime(1, 14, 2));
        }

        assertThat(times.estimate(0.95).interval().ratio()).isEqualTo(24.0 / 12);
    }

    @ParameterizedTest
    @CsvSource({"999, 100, false", "1000, 24, false", "1000, 25, true"})
    void stoppingEarlyTakesAThousandCallsAndAQuarterOfTheTime(long calls, long elapsed, boolean expected) {
        assertThat(PairedTimes.hasSeenRareCalls(calls, elapsed, 100)).isEqualTo(expected);
    }
}
