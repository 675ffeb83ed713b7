package dev.gpuprof.internal.cli.duel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.duel.DuelProtocol.Turn;
import dev.gpuprof.internal.duel.DuelProtocol.TurnCounts;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.stats.TurnTime;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CountsTest {
    private static final Metric LAUNCHES = count("launches", 10);

    private static Metric count(String name, long value) {
        return new Metric(Metric.TOTAL, name, Metric.Kind.EXACT, "#", BigDecimal.valueOf(value), null, null);
    }

    private static TurnCounts copies(long copies) {
        return new TurnCounts(List.of(LAUNCHES, count("copiesFromDevice", copies)), Map.of());
    }

    /** 100 turns of ten calls. */
    private static List<Turn> turns(IntFunction<TurnCounts> counts) {
        return IntStream.range(0, 100)
                .mapToObj(turn -> new Turn(new TurnTime(0, 0, 10), 10, counts.apply(turn), List.of()))
                .toList();
    }

    private static List<Row> rows(IntFunction<TurnCounts> base, IntFunction<TurnCounts> next) {
        return new Counts(turns(base), turns(next)).compare("id").rows();
    }

    @Test
    void aCountIsItsTotalOverAllOperations() {
        assertThat(rows(turn -> copies(turn % 20 == 0 ? 1 : 0), turn -> copies(turn % 5 == 0 ? 1 : 0)))
                .singleElement()
                .extracting(Row::verdict, Row::before, Row::after)
                .containsExactly(Verdict.REGRESSED, "0.005 #/op", "0.02 #/op");
    }

    @Test
    void aFixturesShareDoesNotTurnMoreIntoFewer() {
        List<Row> rows =
                new Counts(withFixture(20, 3), withFixture(50, 4)).compare("id").rows();

        assertThat(rows)
                .singleElement()
                .extracting(Row::verdict, Row::before, Row::after)
                .containsExactly(Verdict.REGRESSED, "3 #/op", "4 #/op");
    }

    private static List<Turn> withFixture(int fewestCalls, int copiesOfACall) {
        return IntStream.range(0, 100)
                .map(turn -> fewestCalls + turn % 5)
                .mapToObj(calls -> new Turn(
                        new TurnTime(0, 0, calls),
                        calls,
                        new TurnCounts(
                                List.of(count("copiesFromDevice", 4096 + (long) copiesOfACall * calls)), Map.of()),
                        List.of()))
                .toList();
    }

    @Test
    void aPeakIsGatedOnceTheBasesHasSettled() {
        assertThat(rows(turn -> memory(64, 0), turn -> memory(64, 0))).isEmpty();
        assertThat(rows(turn -> memory(64, 0), turn -> memory(turn < 90 ? 64 : 128, 0)))
                .extracting(Row::verdict)
                .containsExactly(Verdict.REGRESSED);
        assertThat(rows(turn -> memory(8L * turn, 8), turn -> memory(64 + 8L * turn, 8)))
                .extracting(Row::verdict)
                .containsExactly(Verdict.NOTED);
    }

    private static TurnCounts memory(long peak, long growth) {
        return new TurnCounts(
                List.of(LAUNCHES, count("peakAllocatedBytes", peak), count("leakedBytes", growth)), Map.of());
    }

    @Test
    void oneCopyThatTheBaseLacksIsInconclusive() {
        assertThat(rows(turn -> copies(0), turn -> copies(turn == 50 ? 1 : 0)))
                .extracting(Row::verdict)
                .containsExactly(Verdict.INCONCLUSIVE);
    }

    @Test
    void aTurnThatWasNotMeasuredIsNotZero() {
        TurnCounts blind =
                new TurnCounts(List.of(LAUNCHES), Map.of(Metric.key(Metric.TOTAL, "copiesFromDevice"), "Blind."));

        assertThat(rows(turn -> copies(10), turn -> turn == 50 ? blind : copies(10)))
                .singleElement()
                .extracting(Row::verdict, Row::remark)
                .containsExactly(Verdict.VANISHED, "Blind.");
    }
}
