package dev.gpuprof.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.Cuda;

/** A launch, a graph and copies. The hardware kit keeps CUPTI's records of them, and RecordsReplayTest replays those. */
public final class CudaSample {
    private CudaSample() {}

    /** Records the work on the device that test.device chooses, and checks the result. */
    public static void record() {
        Cuda cuda = new Cuda(Integer.getInteger("test.device", 0), Cl.source("basic.ptx"));
        long data = cuda.allocate(4096);
        Cuda.Kernel increment = cuda.kernel("increment", data);
        Cuda.Kernel spin = cuda.kernel("spin", data, 100);
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            Cuda.call("cuMemcpyHtoD_v2", data, new byte[4096], 4096L);
            cuda.launch(increment, 3);
            cuda.beginCapture();
            cuda.fill(data, 512);
            cuda.launch(spin, 2);
            long graph = cuda.endCapture();
            cuda.launchGraph(graph);
            cuda.launchGraph(graph);
            Cuda.call("cuMemcpyDtoDAsync_v2", data + 2048, data, 256L, cuda.stream);
            Cuda.call("cuMemcpyDtoH_v2", new byte[1024], data, 1024L);
            check(recording.profile());
        }
    }

    public static void check(GpuProfile profile) {
        assertThat(profile.kernel("increment").shapes().get(0).globalSize()).containsExactly(192L, 1L, 1L);
        assertThat(profile.kernel("spin").launches()).isEqualTo(2);
        assertThat(profile.launches()).isEqualTo(3);
        assertThat(profile.kernelTime()).isPositive();
        assertThat(profile.bytesToDevice()).isEqualTo(4096);
        assertThat(profile.bytesFromDevice()).isEqualTo(1024);
        assertThat(profile.bytesWithinDevice()).isEqualTo(256);
        assertThat(profile.filledBytes()).isEqualTo(1024);
    }
}
