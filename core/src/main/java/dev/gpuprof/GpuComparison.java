package dev.gpuprof;

import dev.gpuprof.internal.stats.RatioInterval;

/**
 * The outcome of {@link GpuRecording#compare}: a ratio of kernel times, with its 95% interval. It is the median ratio of
 * paired turns or, if one side has slow calls that the other lacks, the ratio of the sums.
 */
public final class GpuComparison {
    private final RatioInterval interval;

    GpuComparison(RatioInterval interval) {
        this.interval = interval;
    }

    /** The candidate's kernel time over the baseline's: above 1 is slower. */
    public double ratio() {
        return interval.ratio();
    }

    public double lowerRatio() {
        return interval.lower();
    }

    public double upperRatio() {
        return interval.upper();
    }

    /** Whether the whole interval lies above, below or within 1 ± the threshold. */
    public GpuVerdict verdict(double thresholdPercent) {
        return interval.verdict(thresholdPercent);
    }

    @Override
    public String toString() {
        return interval.toString();
    }
}
