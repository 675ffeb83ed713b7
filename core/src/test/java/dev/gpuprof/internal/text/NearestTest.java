package dev.gpuprof.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NearestTest {
    private static final List<String> NAMES = List.of("csv", "trace", "shared.bankConflicts");

    @Test
    void aSlipOrAPartOfANameGetsAHint() {
        assertThat(Nearest.hint("cvs", NAMES)).isEqualTo(" Did you mean csv?");
        assertThat(Nearest.hintOrAll("bankconflicts", NAMES)).isEqualTo(" Did you mean shared.bankConflicts?");
        assertThat(Nearest.hint("share_bank_conflict", NAMES)).isEqualTo(" Did you mean shared.bankConflicts?");
    }

    @Test
    void anotherWordGetsNone() {
        assertThat(Nearest.hint("xml", NAMES)).isEmpty();
        assertThat(Nearest.hintOrAll("xml", NAMES)).isEqualTo(" Use one of csv, trace, shared.bankConflicts.");
    }
}
