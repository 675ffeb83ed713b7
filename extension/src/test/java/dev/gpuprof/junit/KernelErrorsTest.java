package dev.gpuprof.junit;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuRecording;
import dev.gpuprof.KernelError;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which kernel errors fail a test, and what the failure says. Each launch has 64 items and 64 ints. */
@Tag("simulator")
class KernelErrorsTest {
    private static final String READ = "y[i] = y[i + 64];";
    private static final String WRITE = "y[i + 64] = 1;";
    private static final String ADD = """
            uint seen = %s, expected;
            do {
                expected = seen;
                seen = atomic_cmpxchg(y, expected, as_uint(as_float(expected) + 1.0f));
            } while (seen != expected);""";

    @TempDir
    Path folder;

    @BeforeEach
    void needsOclgrind() {
        Needs.oclgrind();
    }

    private static float run(String name, String body) {
        String source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void " + name
                + "(volatile global uint* y) {\nint i = get_global_id(0);\n" + body + "\n}";
        cl_mem data = Shared.CL.buffer(256);
        Shared.CL.launch(Shared.CL.kernel(Shared.CL.build(source, "-cl-ext=+cl_khr_fp16"), name, data));
        return Shared.CL.readFloats(data, 1)[0];
    }

    private static void refused() {
        run("k", "global half* h = (global half*) y; h[i] = h[i] * h[i + 64];");
    }

    private static ResultFile resultOf(Run run, String method) {
        return run.results().stream()
                .filter(result -> result.id().endsWith("#" + method))
                .findFirst()
                .orElseThrow();
    }

    @GpuProfiled(ignoredKernelErrors = "k: out-of-bounds read")
    static class Ignoring {
        @Test
        void theRead(GpuRecording gpu) {
            assertThat(gpu.measure(() -> run("k", READ))).hasNoKernelErrors();
            assertThat(gpu.profile().kernel("k").errors())
                    .extracting(KernelError::kind)
                    .containsExactly("out-of-bounds read");
        }

        @Test
        @GpuProfiled(ignoredKernelErrors = "k\\d: out-of-bounds write to global memory")
        void bothLists() {
            run("k", READ);
            run("k2", WRITE);
        }

        @Test
        void aWriteBeside(GpuRecording gpu) {
            run("k", READ + "\n" + WRITE);
            assertThat(gpu.profile()).hasNoKernelErrors();
        }

        @Test
        void otherKernels() {
            run("k2", READ);
            run("a$k", READ);
        }

        @Test
        @GpuProfiled(ignoredKernelErrors = {"k2: out-of-bounds read", "a\\$k: out-of-bounds read"})
        void asPasted() {
            otherKernels();
        }

        @Test
        @GpuProfiled(ignoredKernelErrors = {"", "k", "write", "k: out-of-bounds", ".* local memory"})
        void partsOfTheText() {
            run("k", WRITE);
        }

        @Test
        @GpuProfiled(ignoredKernelErrors = "k: (read")
        void noRegex() {}
    }

    @Test
    void onlyTheNamedKernelAndKindAreIgnored() {
        Run run = Run.of(folder, Ignoring.class);
        Map<String, Throwable> failures = run.failures();

        assertThat(failures).containsOnlyKeys("aWriteBeside", "otherKernels", "partsOfTheText", "noRegex");
        assertThat(failures.get("aWriteBeside"))
                .hasMessageContaining("ignoredKernelErrors = \"k: out-of-bounds write\")")
                .hasMessageNotContaining("read")
                .hasNoSuppressedExceptions();
        assertThat(failures.get("otherKernels"))
                .hasMessageContaining("= {\"k2: out-of-bounds read\", \"a\\\\$k: out-of-bounds read\"})");
        assertThat(failures.get("noRegex"))
                .hasMessageContainingAll("\"k: (read\" in ignoredKernelErrors", "Unclosed group");

        ResultFile both = resultOf(run, "aWriteBeside");
        assertThat(both.kernelErrors().keySet())
                .singleElement()
                .asString()
                .startsWith("k.out-of-bounds-write-to-global");
        assertThat(both.ignoredKernelErrors().keySet())
                .singleElement()
                .asString()
                .startsWith("k.out-of-bounds-read-of-global");
        assertThat(resultOf(run, "asPasted").ignoredKernelErrors())
                .hasSize(2)
                .isEqualTo(resultOf(run, "otherKernels").kernelErrors());
    }

    @GpuProfiled
    static class Adding {
        @Test
        void seededByARead() {
            assertThat(run("k", ADD.formatted("*y"))).isEqualTo(64);
        }

        @Test
        @GpuProfiled(ignoredKernelErrors = "k: data race")
        void ignored() {
            seededByARead();
        }

        @Test
        void seededAtomically() {
            assertThat(run("k", ADD.formatted("atomic_or(y, 0)"))).isEqualTo(64);
        }

        @Test
        void plainly() {
            run("k", "*y += i;");
        }
    }

    @Test
    void theCompareAndSwapIdiomIsNamedAndBothWaysRoundWork() {
        Map<String, Throwable> failures = Run.of(folder, Adding.class).failures();

        assertThat(failures).containsOnlyKeys("seededByARead", "plainly");
        assertThat(failures.get("seededByARead"))
                .hasMessageContainingAll("compare-and-swap", "atomic_or(p, 0)", "\"k: data race\"");
        assertThat(failures.get("plainly")).hasMessageContaining("data race").hasMessageNotContaining("swap");
    }

    @GpuProfiled(failOnKernelErrors = false)
    static class Lenient {
        @Test
        @GpuProfiled(ignoredKernelErrors = ".*")
        void refusal() {
            refused();
        }

        @Test
        void refusalThenOwnFailure() {
            refused();
            throw new IllegalStateException("wrong output");
        }

        @Test
        void bug() {
            run("k", WRITE);
        }

        @Test
        void bugThenOwnFailure() {
            bug();
            throw new AssertionError("wrong output");
        }
    }

    private static Map<String, Throwable> assertRefusalsFail(Path folder) {
        Map<String, Throwable> failures = Run.of(folder, Lenient.class).failures();

        assertThat(failures).containsOnlyKeys("refusal", "refusalThenOwnFailure", "bugThenOwnFailure");
        assertThat(failures.get("refusal"))
                .hasMessageContainingAll("half arithmetic", "vload_half")
                .hasMessageNotContaining("ignoredKernelErrors");
        assertThat(failures.get("refusalThenOwnFailure")).hasMessage("wrong output");
        assertThat(failures.get("refusalThenOwnFailure").getSuppressed())
                .singleElement()
                .asString()
                .contains("half arithmetic");
        return failures;
    }

    @Test
    void aRefusalAlwaysFailsAndAnOwnFailureShowsItsLikelyCause() {
        assertThat(assertRefusalsFail(folder).get("bugThenOwnFailure").getSuppressed())
                .singleElement()
                .asString()
                .contains("out-of-bounds write");
    }

    @GpuProfiled(failOnKernelErrors = false)
    static class Unseen {
        @Test
        @GpuProfiled(kernels = "other")
        void filteredOut() {
            run("k", WRITE);
        }

        // Each line gives at least five records, so 100 launches give more than the buffer's 199,728.
        @Test
        void lost(GpuRecording gpu) {
            String source = "kernel void k(volatile global int* y) {\n" + "*y += 1;\n".repeat(500) + "}";
            cl_kernel kernel = Shared.CL.kernel(Shared.CL.build(source, ""), "k", Shared.DATA);
            CompletableFuture<Void> end = new CompletableFuture<>();
            gpu.onActivity(activity -> end.join());
            try {
                for (int i = 0; i < 100; i++) {
                    Shared.CL.launch(kernel, new long[] {1}, null);
                }
                refused();
            } finally {
                end.complete(null);
            }
        }
    }

    @Test
    void lostRecordsMayHideARefusalButAFilterIsTheUsersChoice() {
        Map<String, Throwable> failures = Run.of(folder, Unseen.class).failures();

        assertThat(failures).containsOnlyKeys("lost");
        assertThat(failures.get("lost")).hasStackTraceContaining("records were lost");
    }

    @Test
    void aRefusalFailsWithTheChecksOff() {
        ChildJvm.calling(KernelErrorsTest.class, "withTheChecksOff")
                .property("gpuprof.backend", "simulator")
                .property("gpuprof.checks", "off")
                .property("folder", folder)
                .run()
                .succeeded();
    }

    static void withTheChecksOff() {
        assertRefusalsFail(Path.of(System.getProperty("folder")));
    }
}
