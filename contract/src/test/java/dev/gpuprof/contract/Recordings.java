package dev.gpuprof.contract;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;

/** The profile of a block of work, in a recording of its own. */
public final class Recordings {
    private Recordings() {}

    public static GpuProfile record(Runnable work) {
        return record(GpuConfig.defaults(), work);
    }

    public static GpuProfile record(GpuConfig config, Runnable work) {
        try (GpuRecording recording = GpuRecording.start(config)) {
            work.run();
            return recording.profile();
        }
    }
}
