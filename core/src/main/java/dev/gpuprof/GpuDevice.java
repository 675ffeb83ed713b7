package dev.gpuprof;

import dev.gpuprof.internal.backend.Device;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A device, as one back end sees it. A GPU that two back ends can watch, such as OpenCL's and CUDA's, appears twice in
 * {@link Gpu#devices()}.
 */
public final class GpuDevice {
    private final Device device;

    GpuDevice(Device device) {
        this.device = device;
    }

    /** Returns the position of this device in {@link Gpu#devices()}, counted from 0. */
    public int index() {
        return device.index();
    }

    /** Returns the name that the driver gives the device. */
    public String name() {
        return device.name();
    }

    /**
     * Returns the name of the back end that watches this device, such as {@code opencl} or {@code cupti}. The setting
     * {@code gpuprof.backend} takes the same names.
     */
    public String backend() {
        return device.backend().label();
    }

    /** Returns the counters that can be collected on this device. The list is empty if it has none. */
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
