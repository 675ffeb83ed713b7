package dev.gpuprof;

/** A kind of activity that can be recorded. All but {@link #API} and {@link #MARKER} are on by default. */
public enum GpuDomain {
    /** Kernel launches, with their times and counters. */
    KERNEL,
    /** Copies to, from and within a device, and maps. */
    TRANSFER,
    /** Fills of device memory. */
    FILL,
    /** Allocations and releases. */
    MEMORY,
    /** Program builds and module loads. */
    BUILD,
    /** Collective operations between devices. */
    COMMUNICATION,
    /** Calls of the vendor's API. */
    API,
    /** {@link Gpu#mark}, and the vendors' own markers. */
    MARKER
}
