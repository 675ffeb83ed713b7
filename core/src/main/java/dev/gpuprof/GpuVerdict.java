package dev.gpuprof;

/**
 * Says where the whole confidence interval of a comparison lies, relative to a threshold.
 *
 * @see GpuComparison#verdict(double)
 */
public enum GpuVerdict {
    /** The candidate is faster by more than the threshold. */
    FASTER,
    /** The two differ by no more than the threshold. */
    SAME,
    /** The candidate is slower by more than the threshold. */
    SLOWER,
    /** The interval lies on both sides of the threshold, so the measurement is too noisy to decide. */
    INCONCLUSIVE
}
