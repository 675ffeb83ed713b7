package dev.gpuprof;

import dev.gpuprof.internal.backend.Backends;
import dev.gpuprof.internal.recording.Region;
import java.util.List;
import java.util.OptionalLong;

/** The devices, and ways to tag work. Tagging has no effect, and loads nothing, while no recording is open. */
public final class Gpu {
    private Gpu() {}

    /**
     * The devices of the usable back ends. This also arms gpuprof, so a program that uses OpenCL before its first
     * recording should call it first.
     */
    public static List<GpuDevice> devices() {
        return Backends.get().devices().stream().map(GpuDevice::new).toList();
    }

    /** Tags what the calling thread submits until the region is closed. Regions nest. */
    public static GpuRegion region(String name) {
        return new GpuRegion(Region.open(name, OptionalLong.empty()));
    }

    /** As {@link #region(String)}; the activities in it and in inner regions also carry the caller's id. */
    public static GpuRegion region(String name, long externalId) {
        return new GpuRegion(Region.open(name, OptionalLong.of(externalId)));
    }

    /** Hides what the calling thread submits from every recording, until the region is closed. */
    public static GpuRegion unrecorded() {
        return new GpuRegion(Region.openUnrecorded());
    }

    /** Adds an instant to the recordings that have {@link GpuDomain#MARKER} on. */
    public static void mark(String text) {
        Region.mark(text);
    }
}
