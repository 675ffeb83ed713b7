package dev.gpuprof.contract.cupti;

import static dev.gpuprof.contract.Recordings.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.NativeLibrary;
import dev.gpuprof.Gpu;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.KernelStats;
import dev.gpuprof.testkernels.Cuda;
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
            assertThat(FakeCuda.calls("cuptiSubscribe"))
                    .as("before a recording")
                    .isZero();
            FakeCuda.set("fail.cuptiSubscribe", 39);
            assertThatThrownBy(() -> record(() -> {})).hasMessageContaining("Another tool is using CUPTI");
            FakeCuda.reset();

            List<String> steps = List.of(
                    "cuptiEnableCallback",
                    "cuptiActivityRegisterCallbacks",
                    "cuptiGetTimestamp",
                    "cuptiActivityEnable",
                    "enableKernels");
            for (String step : steps) {
                FakeCuda.set("fail." + step, 999);
                assertThatThrownBy(() -> record(() -> {})).hasMessageContainingAll("CUPTI failed", "returned 999");
                FakeCuda.reset();
            }

            assertThat(FakeCuda.calls("cuptiUnsubscribe")).isEqualTo(steps.size());
            assertThat(record(() -> launch("k")).launches()).isEqualTo(1);
        }
    }

    static class EarlierCapture extends OnFake {
        @Test
        void survivesARead() {
            Cuda other = FakeCuda.device(0);
            FakeCuda.set("lazy", 1);
            cuda.beginCapture();
            try (GpuRecording recording =
                    GpuRecording.start(GpuConfig.defaults().withTimeout(Duration.ofMillis(300)))) {
                other.launch(other.kernel("beside"), 1);
                assertThatThrownBy(recording::profile).hasMessageContaining("No progress");
                launch("captured");
                FakeCuda.set("nonBlocking", 1);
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
                    FakeCuda.folder("libpocl-devices-cuda.so").toString());

            GpuProfile profile = record(() -> {
                assertThat(pocl.getFunction("launchForOpenCl").invokeInt(new Object[] {"theirs"}))
                        .isZero();
                launch("ours");
            });

            assertThat(profile.kernels()).extracting(KernelStats::name).containsExactly("ours");
        }
    }
}
