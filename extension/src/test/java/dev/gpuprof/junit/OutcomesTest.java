package dev.gpuprof.junit;

import static dev.gpuprof.junit.Shared.launch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.cl_event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** When a profiled test is skipped, when it fails, and with what. */
class OutcomesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    @GpuProfiled
    static class Choosy {
        @Test
        @GpuProfiled(backends = {"cupti", "simulator"})
        void elsewhere() {}

        @Test
        @GpuProfiled(backends = "opencl")
        void here() {}

        @Test
        @GpuProfiled(counters = "flops.fp32")
        void counting() {}

        @Test
        @GpuProfiled(counters = "flop", backends = "cupti")
        void misspeltCounter() {}

        @Test
        @GpuProfiled(backends = "opencel")
        void misspeltBackend() {}
    }

    @Test
    void skipsWhatThisMachineLacksAndFailsWhatIsWrongEverywhere() {
        Run skipping = Run.of(folder, Map.of("gpuprof.unavailable", "skip"), Choosy.class);
        Run failing = Run.of(folder, Map.of("gpuprof.unavailable", "fail"), Choosy.class);

        assertThat(skipping.skipReasons())
                .hasSize(2)
                .contains("It runs only on cupti or simulator, and this run uses opencl.")
                .anyMatch(reason -> reason.contains("-Dgpuprof.backend=simulator"));
        assertThat(skipping.failures()).containsOnlyKeys("misspeltCounter", "misspeltBackend");
        assertThat(skipping.failures().get("misspeltCounter")).hasMessageContaining("Did you mean flops.fp32");
        assertThat(failing.failures()).containsOnlyKeys("misspeltCounter", "misspeltBackend", "counting");
    }

    @GpuProfiled
    static class Stuck {
        private final cl_event gate = CL.clCreateUserEvent(Shared.CL.context, null);

        @BeforeEach
        void blockTheQueue() {
            Shared.CL.launchAfter(gate, Shared.CL.queue, Shared.SPIN);
        }

        @AfterEach
        void letGo() {
            CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
            Shared.CL.finish();
        }

        @Test
        void neverEnds() {
            launch(1);
        }

        @Test
        void failsByItself() {
            launch(1);
            throw new ArithmeticException("mine");
        }

        @Test
        @Timeout(value = 100, unit = TimeUnit.MILLISECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void timesOut() {
            launch(1);
            Shared.CL.finish();
        }
    }

    @Test
    void aStuckKernelFailsByNameButNeverHidesTheTestsOwnFailure() {
        Run run = Run.of(folder, Map.of("gpuprof.timeout", "300ms"), Stuck.class);

        assertThat(run.failures().get("neverEnds"))
                .hasMessageStartingWith("No progress for 300 ms while waiting for kernel \"increment\"");
        assertThat(run.failures().get("failsByItself")).hasMessage("mine");
        assertThat(run.failures().get("failsByItself").getSuppressed())
                .singleElement()
                .isInstanceOf(GpuProfilingException.class);
        assertThat(run.failures().get("timesOut")).isInstanceOf(TimeoutException.class);
        assertThat(run.results())
                .hasSize(3)
                .allMatch(result ->
                        result.outcome().equals("failed") && result.metrics().isEmpty());
    }

    @GpuProfiled
    static class Plain {
        @Test
        void reads(GpuRecording gpu) {
            launch(1);
            if (gpu.profile().launches() != 1) {
                throw new AssertionError();
            }
        }

        @Test
        void leavesItsThreadInterrupted() {
            launch(3);
            Thread.currentThread().interrupt();
        }
    }

    @Test
    void anInterruptedThreadStillGetsItsResults() {
        assertThat(Run.of(folder, Plain.class).launches()).containsEntry("Plain#leavesItsThreadInterrupted", 3);
    }

    @Test
    void aResultsFolderThatCannotBeWrittenFailsTheTest() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        assertThat(Run.of(file, Plain.class).failures().get("reads"))
                .hasMessageContainingAll("Cannot write the results file", "gpuprof.resultsDir");
    }

    @Test
    void switchedOffItSkipsOnlyTestsThatReadAProfile() {
        Run run = Run.of(folder, Map.of("gpuprof.enabled", "false"), Plain.class);

        assertThat(run.skipReasons()).singleElement().asString().contains("gpuprof.enabled is false");
        assertThat(run.failures()).isEmpty();
        assertThat(run.results()).isEmpty();
    }

    @Test
    void withoutABackendItSkipsExceptOnCi() {
        Supplier<ChildJvm> noDriver = () -> launcher().variable("OCL_ICD_VENDORS", folder);

        assertThat(noDriver.get().run().succeeded()).isEqualTo("0 passed, 2 skipped");
        assertThat(noDriver.get().variable("CI", "true").run().succeeded())
                .contains("No GPU back end is usable", "0 passed, 0 skipped");
        assertThat(noDriver.get()
                        .variable("CI", "true")
                        .variable("GPUPROF_UNAVAILABLE", "skip")
                        .run()
                        .succeeded())
                .isEqualTo("0 passed, 2 skipped");
        assertThat(launcher().property("os.name", "Windows 11").run().succeeded())
                .isEqualTo("0 passed, 2 skipped");
    }

    @Test
    void aConfigurationParameterChoosesTheBackendAndAssertJIsOptional() throws IOException {
        Files.writeString(
                folder.resolve("junit-platform.properties"), "gpuprof.backend=simulator\ngpuprof.resultsDir=out");

        ChildJvm child = launcher().classPath(path -> folder + ":" + path.replaceAll("[^:]*assertj-core[^:]*", ""));

        assertThat(child.run().succeeded()).isEqualTo("2 passed, 0 skipped");
        assertThat(folder.resolve("out").toFile().list()).hasSize(2).allMatch(name -> name.endsWith(".simulator.json"));
    }

    @Test
    void aMisspeltConfigurationParameterFailsProfiledTests() throws IOException {
        Files.writeString(folder.resolve("junit-platform.properties"), "gpuprof.timout=1s");

        assertThat(launcher().classPath(path -> folder + ":" + path).run().succeeded())
                .contains("Did you mean gpuprof.timeout?", "0 passed");
    }

    private ChildJvm launcher() {
        return new ChildJvm(Launch.class).in(folder);
    }

    public static final class Launch {
        public static void main(String[] arguments) {
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(Plain.class))
                                    .build(),
                            listener);
            TestExecutionSummary summary = listener.getSummary();
            summary.getFailures().forEach(failure -> System.out.println(failure.getException()));
            System.out.println(
                    summary.getTestsSucceededCount() + " passed, " + summary.getTestsSkippedCount() + " skipped");
        }
    }
}
