package dev.gpuprof.contract.mspti;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static dev.gpuprof.contract.Recordings.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuActivity.Kind;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.GpuRegion;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What holds for kernels with or without the preload. */
class KernelCases extends OnFake {
    @Test
    void countsAndTimesKernels() {
        AscendWorkload npu = device();
        long before = System.nanoTime();
        GpuProfile profile = record(() -> {
            launch(npu, "increment", 3);
            npu.launch("a launch that fails");
            launch(npu, "spin", 2);
        });

        assertThat(profile).launches().isEqualTo(5);
        assertThat(profile.kernelTime()).hasNanos(3 * AscendWorkload.INCREMENT_NANOS + 2 * AscendWorkload.SPIN_NANOS);
        GpuActivity last = only(Kind.KERNEL, profile).get(4);
        assertThat(last.name()).isEqualTo("spin");
        assertThat(last.launchId()).hasValue(5);
        assertThat(last.detail()).hasValue("KERNEL_AICORE");
        assertThat(last.device().orElseThrow().backend()).isEqualTo("mspti");
        assertThat(last.shape()).isEmpty();
        assertThat(last.threadName()).isEqualTo("java");
        // On the monotonic clock, which is decades away from MSPTI's.
        assertThat(last.startNanos().orElseThrow()).isCloseTo(before, within(TimeUnit.HOURS.toNanos(1)));
    }

    @Test
    void givesEachBlockExactlyItsOwnKernels() {
        AscendWorkload npu = device();
        List<GpuRecording> recordings = new ArrayList<>();
        for (int launches = 1; launches <= 40; launches++) {
            npu.launch("spin");
            try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
                launch(npu, "increment", launches * 5);
                recordings.add(recording);
            }
        }

        for (int i = 0; i < recordings.size(); i++) {
            assertThat(recordings.get(i).profile())
                    .doesNotLaunch("spin")
                    .launches()
                    .isEqualTo((i + 1) * 5L);
        }
    }

    @Test
    void keepsARegionToItsThread() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            try (GpuRegion hidden = Gpu.unrecorded()) {
                CompletableFuture.runAsync(() -> launch(npu, "spin", 3)).join();
            }
            try (GpuRegion region = Gpu.region("mine")) {
                launch(npu, "increment", 2);
            }
        });

        assertThat(profile).launches().isEqualTo(5);
        assertThat(profile).region("mine").launches().isEqualTo(2);
    }
}
