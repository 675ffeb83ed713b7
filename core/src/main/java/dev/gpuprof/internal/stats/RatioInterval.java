package dev.gpuprof.internal.stats;

import dev.gpuprof.GpuVerdict;
import dev.gpuprof.internal.text.Units;
import java.util.List;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/** A ratio of kernel times, with its interval. */
public record RatioInterval(double ratio, double lower, double upper, int pairs) {
    /**
     * The median with the sign test's interval, which assumes nothing about the shape of the noise. With too few pairs for
     * the confidence, the interval runs from 0 to infinity.
     */
    public static RatioInterval of(List<Double> ratios, double confidence) {
        double[] sorted =
                ratios.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        int n = sorted.length;
        double median = Math.sqrt(sorted[(n - 1) / 2] * sorted[n / 2]);
        // The chance that fewer than k ratios lie below the true median stays under the tail.
        int k = BinomialDistribution.of(n, 0.5).inverseCumulativeProbability((1 - confidence) / 2);
        return k == 0
                ? new RatioInterval(median, 0, Double.POSITIVE_INFINITY, n)
                : new RatioInterval(median, sorted[k - 1], sorted[n - k], n);
    }

    public GpuVerdict verdict(double thresholdPercent) {
        if (!(thresholdPercent >= 0)) {
            throw new IllegalArgumentException("The threshold must be 0% or more, but was " + thresholdPercent + "%.");
        }
        double slow = 1 + thresholdPercent / 100;
        double fast = 1 - thresholdPercent / 100;
        if (lower > slow) {
            return GpuVerdict.SLOWER;
        }
        if (upper < fast) {
            return GpuVerdict.FASTER;
        }
        return lower >= fast && upper <= slow ? GpuVerdict.SAME : GpuVerdict.INCONCLUSIVE;
    }

    @Override
    public String toString() {
        return Units.change(ratio) + " kernel time (" + Units.change(lower) + " to " + Units.change(upper) + ", from "
                + pairs + " pairs)";
    }
}
