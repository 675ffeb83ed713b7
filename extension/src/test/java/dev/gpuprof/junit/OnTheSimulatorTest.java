package dev.gpuprof.junit;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.internal.Internals;
import dev.gpuprof.internal.results.KernelErrors;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Path;
import java.util.Set;
import org.jocl.cl_kernel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("simulator")
class OnTheSimulatorTest {
    @BeforeEach
    void needsOclgrind() {
        Needs.oclgrind();
    }

    private static void race() {
        cl_kernel racy = Shared.CL.kernel(Shared.CL.build(Cl.source("buggy.cl"), ""), "forgets_a_barrier", Shared.DATA);
        Shared.CL.launch(racy);
        Shared.CL.launch(racy);
    }

    @GpuProfiled(counters = "atomics")
    static class Racy {
        @Test
        void byDefault() {
            race();
        }

        @Test
        @GpuProfiled(failOnKernelErrors = false, counters = "barriers")
        void allowed(GpuRecording gpu) {
            race();
            assertThat(gpu.profile().toString()).containsPattern("launches +atomics +barriers");
        }
    }

    @Test
    void aKernelErrorFailsTheTestOnceWithItsLines(@TempDir Path folder) {
        Run run = Run.of(folder, Racy.class);

        assertThat(run.failures()).containsOnlyKeys("byDefault");
        assertThat(run.failures().get("byDefault")).hasMessage("""
                        The simulator found 1 kernel error:
                          data race in local memory in kernel "forgets_a_barrier"
                            at line 23: tile[i] = data[i] + i;  // BUG forgets_a_barrier
                            and line 24: data[i] = tile[63 - i];
                        To accept what you know to be harmless, annotate the test with \
                        @GpuProfiled(ignoredKernelErrors = "forgets_a_barrier: data race").""");
        assertThat(run.results())
                .allMatch(result -> result.kernels().get(0).errors().get(0).line() == 23);
    }

    private static Set<String> fingerprints(String body) {
        try (GpuRecording gpu = GpuRecording.start(GpuConfig.defaults())) {
            Shared.CL.launch(Shared.CL.kernel(
                    Shared.CL.build("kernel void k(global volatile int* y) {\n" + body + "\n}", ""),
                    "k",
                    Shared.CL.buffer(256)));
            return KernelErrors.of(Internals.ACCESS.profile(gpu.profile())).keySet();
        }
    }

    @Test
    void anErrorKeepsItsFingerprintWhenItsLineMovesAndAnotherHasItsOwn() {
        String bad = "y[get_global_id(0) + 64] = 1;";
        Set<String> before = fingerprints(bad);

        assertThat(before).hasSize(1);
        assertThat(fingerprints("// above\n\n    " + bad + " // beside")).isEqualTo(before);
        assertThat(fingerprints(bad + "\n" + bad)).hasSize(2).containsAll(before);
        assertThat(fingerprints(bad.replace("64", "65"))).hasSize(1).isNotEqualTo(before);
    }

    @Test
    @GpuProfiled
    void aLongKernelNameDoesNotWidenEveryRow(GpuRecording gpu) {
        String name = "k".repeat(5000);
        Shared.CL.launch(Shared.CL.kernel(
                Shared.CL.build("kernel void " + name + "(global int* y) { y[get_global_id(0)] = 1; }", ""),
                name,
                Shared.DATA));
        Shared.launch(1);

        assertThatThrownBy(() -> assertThat(gpu.profile()).launches().isZero())
                .message()
                .contains("increment", "but was: 2L")
                .hasSizeLessThan(2000);
    }

    @Test
    void hasNoKernelErrorsWorksWithoutTheExtension() {
        try (GpuRecording gpu = GpuRecording.start(GpuConfig.defaults())) {
            assertThat(gpu.measure(() -> Shared.launch(1))).hasNoKernelErrors();
            assertThatThrownBy(() ->
                            assertThat(gpu.measure(OnTheSimulatorTest::race)).hasNoKernelErrors())
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("data race");
        }
    }

    @Test
    @GpuProfiled
    void aFailedCounterAssertionShowsTheLinesThatContributeMost(GpuRecording gpu) {
        Shared.CL.launch(Shared.CL.kernel("copy_strided", Shared.DATA, Shared.CL.buffer(256), 8));
        GpuProfile profile = gpu.profile();

        assertThatThrownBy(() -> assertThat(profile)
                        .kernel("copy_strided")
                        .ratio("global.load.sectorsPerRequest")
                        .isLessThan(5))
                .hasMessageFindingMatch("copy_strided +64 +line \\d+: out\\[i] = in\\[i \\* stride];");
        assertThatThrownBy(
                        () -> assertThat(profile).counter("global.store.bytes").isZero())
                .hasMessageContaining("out[i] =");
    }
}
