package dev.gpuprof;

/**
 * A group of activities that a recording can switch on or off. All except {@link #API} and {@link #MARKER} are on by
 * default. Not every back end can observe every domain; the command {@code gpuprof doctor} lists what each one does.
 *
 * @see GpuConfig#withDomains
 */
public enum GpuDomain {
    /** Covers kernel launches, with their times and counters. */
    KERNEL,
    /** Covers copies to, from and within a device, and mapped memory. */
    TRANSFER,
    /** Covers commands that fill device memory with a pattern. */
    FILL,
    /** Covers allocations and releases of device memory. */
    MEMORY,
    /** Covers the compiling and linking of OpenCL programs, and the loading of CUDA modules. */
    BUILD,
    /** Covers collective operations between devices, such as an all-reduce. */
    COMMUNICATION,
    /** Covers the program's calls of the vendor's API. */
    API,
    /** Covers the marks of {@link Gpu#mark}, and those of the vendors' own libraries, such as NVTX. */
    MARKER
}
