package dev.gpuprof;

import dev.gpuprof.internal.recording.Region;

/**
 * An open region of one thread, from {@link Gpu#region(String)} or {@link Gpu#unrecorded()}. Close it with
 * try-with-resources, on the thread that opened it.
 */
public final class GpuRegion implements AutoCloseable {
    private final Region region;

    GpuRegion(Region region) {
        this.region = region;
    }

    /**
     * Ends the region, without waiting for the device. Closing twice is harmless.
     *
     * @throws GpuProfilingException during a recording, if an inner region is still open or another thread opened
     *     this one
     */
    @Override
    public void close() {
        region.close();
    }
}
