package dev.gpuprof;

/** Where the whole interval of a {@link GpuComparison} lies, given a threshold. */
public enum GpuVerdict {
    /** The candidate is faster by more than the threshold. */
    FASTER,
    /** The two differ by no more than the threshold. */
    SAME,
    /** The candidate is slower by more than the threshold. */
    SLOWER,
    /** The interval crosses the threshold. */
    INCONCLUSIVE
}
