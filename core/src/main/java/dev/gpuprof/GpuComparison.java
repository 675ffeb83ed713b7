package dev.gpuprof;

import dev.gpuprof.internal.stats.RatioInterval;

/**
 * The result of {@link GpuRecording#compare}: the candidate's kernel time divided by the baseline's, with a 95%
 * confidence interval.
 *
 * <p>The two blocks run in pairs, and the result is normally the median of the pairs' ratios, which a few disturbed
 * runs do not move. If one block has occasional slow runs that the other lacks, the result is the ratio of their total
 * times instead.
 */
public final class GpuComparison {
    private final RatioInterval interval;

    GpuComparison(RatioInterval interval) {
        this.interval = interval;
    }

    /** Returns the candidate's kernel time divided by the baseline's, so 1.1 means that the candidate is 10% slower. */
    public double ratio() {
        return interval.ratio();
    }

    /** Returns the lower end of the 95% confidence interval of {@link #ratio()}. */
    public double lowerRatio() {
        return interval.lower();
    }

    /** Returns the upper end of the 95% confidence interval of {@link #ratio()}. */
    public double upperRatio() {
        return interval.upper();
    }

    /**
     * Judges the whole confidence interval against a threshold. With a threshold of 5, the candidate is slower if the
     * interval lies above 1.05, faster if it lies below 0.95, and the same if it lies between the two.
     *
     * @throws IllegalArgumentException if the threshold is negative or not a number
     */
    public GpuVerdict verdict(double thresholdPercent) {
        return interval.verdict(thresholdPercent);
    }

    @Override
    public String toString() {
        return interval.toString();
    }
}
