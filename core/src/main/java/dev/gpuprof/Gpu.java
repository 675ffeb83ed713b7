package dev.gpuprof;

import dev.gpuprof.internal.backend.Backends;
import dev.gpuprof.internal.recording.Region;
import java.util.List;
import java.util.OptionalLong;

/**
 * Lists the devices, and labels the work that a thread submits to them.
 *
 * <p>A region gives a name to one phase of a program, so that {@link GpuProfile#region(String)} can report that phase
 * alone. While no recording is open, regions and marks load no native code, so they can stay in production code.
 *
 * <pre>{@code
 * try (GpuRegion request = Gpu.region("request", 4711)) {
 *     try (GpuRegion solve = Gpu.region("solve")) {
 *         solver.solve(5);
 *     }
 *     Gpu.mark("solved");
 *     solver.temperatures();
 * }
 * }</pre>
 */
public final class Gpu {
    private Gpu() {}

    /**
     * Returns the devices of all usable back ends. The list is empty if no back end is usable.
     *
     * <p>The first call also sets gpuprof up to watch the drivers, which must happen before they start. So a program
     * that uses the GPU before its first recording should call this method before anything else. Under JUnit and JMH
     * that is not needed.
     *
     * @throws GpuProfilingException if a {@code gpuprof.*} setting is invalid, or the native library cannot be loaded
     */
    public static List<GpuDevice> devices() {
        return Backends.get().devices().stream().map(GpuDevice::new).toList();
    }

    /**
     * Opens a region, which labels the work that the calling thread submits until the region is closed. Regions can be
     * nested. They do not follow work that is handed to another thread.
     *
     * @throws IllegalArgumentException if the name contains a NUL character
     */
    public static GpuRegion region(String name) {
        return new GpuRegion(Region.open(name, OptionalLong.empty()));
    }

    /**
     * Opens a region as {@link #region(String)} does, and attaches a number of your choice, such as the id of a
     * request. The activities in the region and in its inner regions report it as their
     * {@link GpuActivity#externalId()}.
     *
     * @throws IllegalArgumentException if the name contains a NUL character
     */
    public static GpuRegion region(String name, long externalId) {
        return new GpuRegion(Region.open(name, OptionalLong.of(externalId)));
    }

    /**
     * Hides the work that the calling thread submits from every recording, until the returned region is closed. Use it
     * to keep the set-up of a benchmark out of its results.
     */
    public static GpuRegion unrecorded() {
        return new GpuRegion(Region.openUnrecorded());
    }

    /**
     * Notes the present moment, with a text, in each open recording that has {@link GpuDomain#MARKER} on. The mark
     * appears among the {@linkplain GpuProfile#activities() activities}.
     *
     * @throws IllegalArgumentException if the text contains a NUL character
     */
    public static void mark(String text) {
        Region.mark(text);
    }
}
