package dev.gpuprof;

import dev.gpuprof.internal.backend.Device;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A device, as one back end sees it. */
public final class GpuDevice {
    private final Device device;

    GpuDevice(Device device) {
        this.device = device;
    }

    /** Its position in {@link Gpu#devices()}. */
    public int index() {
        return device.index();
    }

    public String name() {
        return device.name();
    }

    /** The back end's name, as in {@code gpuprof.backend}. */
    public String backend() {
        return device.backend().label();
    }

    /** The counters that can be collected on it. */
    public List<GpuCounter> counters() {
        return device.counters().values().stream().map(GpuCounter::new).toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuDevice that && index() == that.index();
    }

    @Override
    public int hashCode() {
        return index();
    }

    @Override
    public String toString() {
        return device.toString();
    }
}
