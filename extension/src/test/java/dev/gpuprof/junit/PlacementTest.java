package dev.gpuprof.junit;

import static dev.gpuprof.junit.Shared.launch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.Needs;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the annotation may stand, and what each recording covers. */
class PlacementTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @GpuProfiled(plusDomains = GpuDomain.API)
    @interface Traced {}

    static class OnMethods {
        @Test
        @GpuProfiled
        void direct() {
            launch(1);
        }

        @Test
        @Traced
        void composed(GpuRecording gpu) {
            launch(2);
            assertThat(gpu.profile().apiCalls("clEnqueueNDRangeKernel")).isEqualTo(2);
        }

        @Test
        void notProfiled() {
            launch(3);
        }
    }

    @GpuProfiled(kernels = "increment")
    abstract static class Base {
        @BeforeEach
        @AfterEach
        void fixture() {
            launch(100);
        }
    }

    static class Derived extends Base {
        @Test
        void inherited() {
            launch(4);
            Shared.CL.launch(Shared.SPIN);
        }

        @Nested
        class Inner {
            @Test
            @GpuProfiled(launchRange = 3)
            void addsAFilter() {
                Shared.CL.launch(Shared.SPIN);
                launch(7);
            }
        }
    }

    @Test
    void worksOnMethodsSuperclassesNestedClassesAndAnnotations() {
        assertThat(Run.of(folder, OnMethods.class, Derived.class).launches())
                .isEqualTo(Map.of(
                        "OnMethods#direct",
                        1,
                        "OnMethods#composed",
                        2,
                        "Derived#inherited",
                        4,
                        "Derived$Inner#addsAFilter",
                        5));
    }

    @GpuProfiled
    static class Many {
        @ParameterizedTest
        @ValueSource(ints = {3, 5, 5})
        void sized(int n, GpuRecording gpu) {
            launch(n);
            assertThat(gpu.profile().launches()).isEqualTo(n);
        }

        @RepeatedTest(2)
        void again() {
            launch(1);
        }

        @TestFactory
        Stream<DynamicNode> made(GpuRecording gpu) {
            launch(100);
            IntFunction<DynamicNode> test = n -> DynamicTest.dynamicTest("../" + n, () -> {
                launch(n);
                assertThat(gpu.profile().launches()).isEqualTo(n);
            });
            return Stream.of(test.apply(6), DynamicContainer.dynamicContainer("box", List.of(test.apply(7))));
        }
    }

    @Test
    void eachInvocationHasItsOwnRecordingFileAndReportEntry() {
        Run run = Run.of(folder, Many.class);

        assertThat(run.launches())
                .isEqualTo(Map.of(
                        "Many#sized[3]",
                        3,
                        "Many#sized[5]",
                        5,
                        "Many#sized[5] #2",
                        5,
                        "Many#again #1",
                        1,
                        "Many#again #2",
                        1,
                        "Many#made[../6]",
                        6,
                        "Many#made[box, ../7]",
                        7));
        assertThat(run.reportEntries())
                .hasSize(7)
                .allMatch(line -> line.matches("launches \\d, kernel time .*s, to device 0 B, .*"));
    }

    @GpuProfiled
    static class Threads {
        @RepeatedTest(10)
        @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void workers() {
            IntStream.range(0, 4)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> launch(25), task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            LockSupport.parkNanos(5_000_000);
        }
    }

    static class ProfiledMethod {
        @RepeatedTest(10)
        @Traced
        void alone() {
            launch(100);
            LockSupport.parkNanos(5_000_000);
        }
    }

    static class Noisy {
        @RepeatedTest(40)
        void unprofiled() {
            LockSupport.parkNanos(3_000_000);
            launch(7);
        }
    }

    static class AlsoNoisy extends Noisy {}

    @Test
    void countsStayExactWithThreadsAndParallelNeighbours() {
        String parallel = "junit.jupiter.execution.parallel.";
        Map<String, String> parameters = Map.of(
                parallel + "enabled",
                "true",
                parallel + "mode.default",
                "concurrent",
                parallel + "config.strategy",
                "fixed",
                parallel + "config.fixed.parallelism",
                "6");

        assertThat(Run.of(folder, parameters, Noisy.class, Threads.class, ProfiledMethod.class, AlsoNoisy.class)
                        .launches()
                        .values())
                .hasSize(20)
                .containsOnly(100);
    }

    @GpuProfiled
    static class InFixtures {
        private final GpuRecording gpu;

        InFixtures(GpuRecording gpu) {
            this.gpu = gpu;
        }

        @Test
        void body() {
            launch(2);
        }

        @AfterEach
        void readsTheClosedRecording() {
            launch(5);
            assertThat(gpu.profile().launches()).isEqualTo(2);
        }
    }

    @Test
    void aConstructorCanTakeTheRecording() {
        assertThat(Run.of(folder, InFixtures.class).launches()).containsOnly(entry("InFixtures#body", 2));
    }
}
