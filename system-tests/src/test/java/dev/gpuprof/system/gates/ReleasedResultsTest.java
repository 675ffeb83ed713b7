package dev.gpuprof.system.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.contract.gates.Step;
import dev.gpuprof.contract.gates.Suite;
import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Results that gpuprof 0.1.0 wrote, for {@link Suite} and {@link Step}, still open and gate. */
class ReleasedResultsTest {
    private static final Path RELEASED = Path.of("src/test/resources/results-0.1.0");

    @TempDir
    Path folder;

    private Path runSuite(String backend, String worse) {
        Needs.pocl();
        Needs.oclgrind();
        new ChildJvm(Suite.class)
                .property("gpuprof.backend", backend)
                .property("gpuprof.resultsDir", folder)
                .property("worse", worse)
                .run()
                .succeeded();
        return folder;
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "simulator"})
    void theSameTestsPassAndWhatTheBaseLacksIsSaid(String backend) {
        assertThat(Compare.expect(0, RELEASED.resolve(backend), runSuite(backend, "")))
                .contains("version 1 names its cases by position", "the base is of version 1, which lacks it")
                .doesNotContain("it is not in the base");
        Compare.expect(1, RELEASED.resolve(backend), folder, "--strict");
    }

    @ParameterizedTest
    @CsvSource({
        "opencl, plain, launches 1 2",
        "opencl, numbers, launches 6 7",
        "opencl, records, launches 5 6",
        "opencl, named, launches 3 4",
        "opencl, repeated, launches 8 9",
        "simulator, buggy, new: .*write"
    })
    void aRegressionAgainstThemFails(String backend, String test, String row) {
        assertThat(Compare.expect(1, RELEASED.resolve(backend), runSuite(backend, test)))
                .containsPattern("REGRESSED .*Suite#" + test + ".*" + row);
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "launches, 1"})
    void benchmarksGateInBothForms(String worse, int exitCode) {
        Needs.pocl();
        Step.measure(folder, worse);

        Compare.expect(exitCode, RELEASED.resolve("jmh"), folder.resolve("jmh"));
        Compare.expect(exitCode, RELEASED.resolve("jmh.json"), folder.resolve("jmh.json"));
    }

    @Test
    void theReportHoldsTheirSourcesAndErrors() throws IOException {
        Path page = folder.resolve("report.html");

        new ChildJvm(Main.class, "report", RELEASED.resolve("simulator").toString(), "-o", page.toString())
                .run()
                .succeeded();

        assertThat(Files.readString(page)).contains("a[i + 1];", "out-of-bounds read", "Suite#buggy");
    }
}
