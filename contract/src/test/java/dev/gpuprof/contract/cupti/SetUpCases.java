package dev.gpuprof.contract.cupti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.NativeLibrary;
import dev.gpuprof.Gpu;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProblem;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.KernelStats;
import dev.gpuprof.testkernels.Cuda;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each needs a JVM in which gpuprof has not attached yet. */
final class SetUpCases {
    private SetUpCases() {}

    static class FailedStart extends OnFake {
        @Test
        void leavesNothingBehindAtAnyStep() {
            Gpu.devices();
            assertThat(Fake.calls("cuptiSubscribe")).as("before a recording").isZero();
            Fake.set("fail.cuptiSubscribe", 39);
            assertThatThrownBy(() -> record(() -> {})).hasMessageContaining("Another tool is using CUPTI");
            Fake.reset();

            List<String> steps = List.of(
                    "cuptiEnableCallback",
                    "cuptiActivityRegisterCallbacks",
                    "cuptiGetTimestamp",
                    "cuptiActivityEnable",
                    "enableKernels");
            for (String step : steps) {
                Fake.set("fail." + step, 999);
                assertThatThrownBy(() -> record(() -> {})).hasMessageContainingAll("CUPTI failed", "returned 999");
                Fake.reset();
            }

            assertThat(Fake.calls("cuptiUnsubscribe")).isEqualTo(steps.size());
            assertThat(record(() -> launch("k")).launches()).isEqualTo(1);
        }
    }

    static class EarlierCapture extends OnFake {
        @Test
        void survivesARead() {
            Cuda other = Fake.device(0);
            Fake.set("lazy", 1);
            cuda.beginCapture();
            try (GpuRecording recording =
                    GpuRecording.start(GpuConfig.defaults().withTimeout(Duration.ofMillis(300)))) {
                other.launch(other.kernel("beside"), 1);
                assertThatThrownBy(recording::profile).hasMessageContaining("No progress");
                launch("captured");
                Fake.set("nonBlocking", 1);
                assertThatThrownBy(recording::profile).hasMessageContaining("end of a stream capture");

                cuda.endCapture();
                assertThat(recording.profile().launches()).isEqualTo(1);
            }
        }
    }

    static class BesideOpenCl extends OnFake {
        @Test
        void leavesPoclsLaunchesOut() {
            NativeLibrary pocl = NativeLibrary.getInstance(
                    Fake.folder("libpocl-devices-cuda.so").toString());

            GpuProfile profile = record(() -> {
                assertThat(pocl.getFunction("launchForOpenCl").invokeInt(new Object[] {"theirs"}))
                        .isZero();
                launch("ours");
            });

            assertThat(profile.kernels()).extracting(KernelStats::name).containsExactly("ours");
        }
    }

    /** Prints what a user would see: the config's problems, the library in use, and a launch's time. */
    static final class Report {
        public static void main(String[] arguments) throws IOException {
            if (System.getProperty("test.preload") != null) {
                System.load(System.getProperty("test.preload"));
            }
            List<GpuProblem> problems =
                    GpuConfig.defaults().plusCounters("workItems").validate();
            problems.forEach(problem -> System.out.println(problem.message()));
            if (problems.stream().anyMatch(GpuProblem::isError)) {
                return;
            }
            Cuda cuda = Fake.device(0);
            GpuProfile profile = OnFake.record(() -> cuda.launch(cuda.kernel("k"), 1));
            System.out.println("took " + profile.kernelTime().toNanos() + " ns");
            Files.readAllLines(Path.of("/proc/self/maps")).stream()
                    .filter(line -> line.contains("libcupti"))
                    .map(line -> "using " + line.substring(line.indexOf('/')))
                    .distinct()
                    .forEach(System.out::println);
            try {
                OnFake.record(() -> Cuda.call("fakeReportError", 1, "gone"));
            } catch (GpuProfilingException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
