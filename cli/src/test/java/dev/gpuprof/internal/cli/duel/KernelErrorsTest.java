package dev.gpuprof.internal.cli.duel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.duel.DuelProtocol.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

class KernelErrorsTest {
    @Test
    void anErrorThatMovedIsOldAndASecondOfItsKindIsNew() {
        KernelErrors base = new KernelErrors();
        base.addAll(List.of(new Finding("race in a", "line 3"), new Finding("race in b", "line 9")));
        KernelErrors next = new KernelErrors();
        next.addAll(List.of(new Finding("race in a", "line 4"), new Finding("race in b", "line 9")));
        next.addAll(List.of(new Finding("race in a", "line 4"), new Finding("race in b", "line 10")));

        assertThat(next.compareWith(base, "id"))
                .extracting(Row::verdict)
                .containsExactly(Verdict.NOTED, Verdict.REGRESSED);
    }
}
