package dev.gpuprof.internal.stats;

import static dev.gpuprof.internal.stats.CountRates.Outcome.FEWER;
import static dev.gpuprof.internal.stats.CountRates.Outcome.MORE;
import static dev.gpuprof.internal.stats.CountRates.Outcome.MORE_UNLESS_FIXTURE;
import static dev.gpuprof.internal.stats.CountRates.Outcome.SAME;
import static dev.gpuprof.internal.stats.CountRates.Outcome.SAME_SO_FAR;
import static dev.gpuprof.internal.stats.CountRates.Outcome.UNDECIDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.stats.CountRates.Judgement;
import dev.gpuprof.internal.stats.CountRates.Outcome;
import dev.gpuprof.internal.stats.CountRates.Series;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountRatesTest {
    private static final int TURNS = 200;

    private final Random random = new Random(1);

    private static Outcome judge(Series base, Series next) {
        return CountRates.judge(base, next).outcome();
    }

    private Series turns(int callsInATurn, int firstCall, long fixture, IntToLongFunction count) {
        double[] counts = new double[TURNS];
        double[] operations = new double[TURNS];
        for (int turn = 0, call = firstCall; turn < TURNS; turn++) {
            int calls = callsInATurn + random.nextInt(2 + callsInATurn / 10);
            operations[turn] = calls;
            counts[turn] = (double) (fixture
                    + IntStream.range(call, call + calls).mapToLong(count).sum());
            call += calls;
        }
        return new Series(counts, operations);
    }

    private Series turns(int callsInATurn, IntToLongFunction count) {
        return turns(callsInATurn, random.nextInt(100_000), 0, count);
    }

    private static IntToLongFunction every(int period, long usual) {
        return call -> usual + (call % period == 0 ? 65_536 : 0);
    }

    @ParameterizedTest
    @CsvSource({"4000, 1000, 0", "4000, 1000, 1000000", "100, 90, 0", "3, 2, 8"})
    void aShorterPeriodIsMore(int before, int after, long usual) {
        for (int trial = 0; trial < 20; trial++) {
            assertThat(judge(turns(50, every(before, usual)), turns(50, every(after, usual))))
                    .isEqualTo(MORE);
            assertThat(judge(turns(50, every(after, usual)), turns(50, every(before, usual))))
                    .isEqualTo(FEWER);
        }
    }

    @Test
    void equalPeriodsPassAtAnySpeedAndPhase() {
        for (int trial = 0; trial < 2000; trial++) {
            int slower = 1 + random.nextInt(20);
            int faster = slower + random.nextInt(30);
            IntToLongFunction count = every(2 + random.nextInt(slower * TURNS / 4), trial % 2);

            assertThat(judge(turns(slower, count), turns(faster, count))).isIn(SAME, SAME_SO_FAR);
            assertThat(judge(turns(faster, count), turns(slower, count))).isIn(SAME, SAME_SO_FAR);
        }
    }

    @Test
    void aLargeRareCountHidesNoByteOfTheUsualCall() {
        assertThat(CountRates.judge(turns(50, every(2000, 8)), turns(60, every(2000, 9))))
                .isEqualTo(new Judgement(MORE, 8, 9));
    }

    @Test
    void turnsOfOneLengthShowNoUsualCall() {
        assertThat(judge(evenTurns(5, every(13, 0)), evenTurns(14, every(13, 0))))
                .isIn(SAME, SAME_SO_FAR);
    }

    private static Series evenTurns(int calls, IntToLongFunction count) {
        double[] counts = new double[TURNS];
        double[] operations = new double[TURNS];
        Arrays.setAll(counts, turn -> (double) IntStream.range(turn * calls, (turn + 1) * calls)
                .mapToLong(count)
                .sum());
        Arrays.fill(operations, calls);
        return new Series(counts, operations);
    }

    @Test
    void equalChancesSeldomFail() {
        IntToLongFunction count = call -> random.nextInt(40) == 0 ? 1 : 0;

        assertThat(IntStream.range(0, 300)
                        .mapToObj(trial -> judge(turns(20, count), turns(25, count)))
                        .filter(outcome -> outcome == MORE || outcome == UNDECIDED))
                .hasSizeLessThan(4);
    }

    @Test
    void noneBecomingSomeNeverPasses() {
        for (long usual : new long[] {0, 1_000_000}) {
            assertThat(judge(turns(50, call -> usual), turns(50, 1, 0, every(8000, usual))))
                    .isEqualTo(UNDECIDED);
            assertThat(judge(turns(50, call -> usual), turns(50, every(2000, usual))))
                    .isEqualTo(MORE);
        }
    }

    @Test
    void steadyCountsAreExactAndRareOnesNeedTime() {
        assertThat(judge(turns(7, call -> 1_000_000), turns(9, call -> 1_000_000)))
                .isEqualTo(SAME);
        assertThat(judge(turns(7, call -> 1_000_000), turns(9, call -> 1_000_001)))
                .isEqualTo(MORE);
        assertThat(judge(turns(50, every(70, 0)), turns(50, every(70, 0)))).isEqualTo(SAME);
        assertThat(judge(turns(50, every(2000, 0)), turns(50, every(2000, 0)))).isEqualTo(SAME_SO_FAR);
    }

    @Test
    void aFixtureOfEachTurnIsNoChangeButHidesNone() {
        assertThat(judge(turns(50, 0, 4096, call -> 3), turns(42, 0, 4096, call -> 3)))
                .isEqualTo(SAME);
        assertThat(judge(turns(20, 0, 4096, call -> 3), turns(50, 0, 4096, call -> 3)))
                .isEqualTo(SAME);
        assertThat(judge(turns(20, 0, 4096, call -> 3), turns(50, 0, 4096, call -> 4)))
                .isEqualTo(MORE);
        assertThat(judge(turns(20, 0, 4096, call -> 3), turns(50, 0, 8192, call -> 3)))
                .isEqualTo(MORE);
    }

    @Test
    void aFixtureBesideAPeriodicCountIsNoChange() {
        for (int trial = 0; trial < 100; trial++) {
            Series base = turns(50, trial, 10_000_000, every(30, 0));

            assertThat(judge(base, turns(42, 0, 10_000_000, every(30, 0)))).isIn(SAME, SAME_SO_FAR);
            assertThat(judge(base, turns(42, 0, 10_000_000, every(10, 0)))).isEqualTo(MORE);
        }
    }

    @Test
    void aSlowCopyThatEndsEachTurnDoesNotPassAsAFixture() {
        assertThat(judge(turns(100, 0, 1, call -> 0), turns(25, 0, 1, call -> 0)))
                .isEqualTo(MORE_UNLESS_FIXTURE);
    }

    @Test
    void bytesThatAreHeldForAWhileAreNoLeak() {
        IntToLongFunction growth = call -> call % 1000 == 0 ? 4096 : call % 1000 == 500 ? -4096 : 0;

        for (int trial = 0; trial < 100; trial++) {
            assertThat(judge(turns(20, growth), turns(30, growth))).isIn(SAME, SAME_SO_FAR);
        }
    }
}
