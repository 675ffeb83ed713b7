package dev.gpuprof.contract.cupti;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.Cuda;
import org.junit.jupiter.api.AfterEach;

/** What the cases that run on the fake share. The fake runs no code, so any name is a kernel. */
abstract class OnFake {
    final Cuda cuda = Fake.device(0);

    @AfterEach
    void resetTheFake() {
        Fake.reset();
    }

    void launch(String kernel) {
        launch(kernel, 1);
    }

    void launch(String kernel, int blocks) {
        cuda.launch(cuda.kernel(kernel), blocks);
    }

    long graphOf(Runnable work) {
        cuda.beginCapture();
        work.run();
        return cuda.endCapture();
    }

    static GpuProfile record(Runnable work) {
        return record(GpuConfig.defaults(), work);
    }

    static GpuProfile record(GpuConfig config, Runnable work) {
        try (GpuRecording recording = GpuRecording.start(config)) {
            work.run();
            return recording.profile();
        }
    }
}
