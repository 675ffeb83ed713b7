package dev.gpuprof.internal.duel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.duel.DuelProtocol.Contest;
import dev.gpuprof.internal.duel.DuelProtocol.Finding;
import dev.gpuprof.internal.duel.DuelProtocol.Turn;
import dev.gpuprof.internal.duel.DuelProtocol.TurnCounts;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.stats.TurnTime;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DuelProtocolTest {
    private static final String ODD = "a, \"b\"\r\n\\ %2C \u00e9\u2028";

    @Test
    void aContestArrivesWholeOnOneLine() {
        Contest contest = new Contest("p.B.run", true, Map.of("n", ODD, "empty", ""), List.of("-Da=" + ODD));

        assertThat(contest.encode()).hasLineCount(1);
        assertThat(Contest.decode(contest.encode())).isEqualTo(contest);
    }

    @Test
    void aTurnKeepsEveryDigitItsLowerBoundsAndItsReasons() {
        BigDecimal beyondADouble = BigDecimal.valueOf(Long.MAX_VALUE - 1);
        Turn turn = new Turn(
                new TurnTime(0.1, 1e17, Long.MAX_VALUE - 1),
                3,
                new TurnCounts(
                        List.of(new Metric(
                                "kernel:" + ODD, "launches", Metric.Kind.EXACT, "#", beyondADouble, true, null)),
                        Map.of("total builds", ODD)),
                List.of(new Finding(ODD, "line 3")));

        assertThat(turn.encode()).hasLineCount(1);
        assertThat(Turn.decode(turn.encode())).isEqualTo(turn);
    }
}
