package dev.gpuprof.system.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.contract.gates.Step;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JMH's JSON and the results folder give one verdict. */
class JmhVerdictTest {
    private static final List<String> FORMS = List.of("jmh", "jmh.json");

    @TempDir
    static Path base;

    @TempDir
    Path next;

    @BeforeAll
    static void measureBase() {
        Needs.pocl();
        Step.measure(base, "");
    }

    @Test
    void theSameCodePassesInEitherForm() {
        Step.measure(next, "");

        FORMS.forEach(old -> FORMS.forEach(now -> Compare.expect(0, base.resolve(old), next.resolve(now), "--strict")));
    }

    @ParameterizedTest
    @CsvSource({"copiesToDevice, 1 2", "workItems, 64 128", "allocatedBytes, 64 128", "leakedBytes, 0 64"})
    void aRegressionFailsInEitherForm(String metric, String values) {
        Step.measure(next, metric);

        for (String form : FORMS) {
            assertThat(Compare.expect(1, base.resolve(form), next.resolve(form)).replaceAll(" [#B]/op", ""))
                    .containsPattern("REGRESSED .* " + metric + " " + values);
        }
    }
}
