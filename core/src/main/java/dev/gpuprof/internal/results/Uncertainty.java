package dev.gpuprof.internal.results;

import java.util.List;
import java.util.OptionalDouble;
import org.apache.commons.statistics.distribution.TDistribution;

/** How far a benchmark's mean may be off, going by its iterations. It knows nothing of what differs between runs. */
public final class Uncertainty {
    private Uncertainty() {}

    /** Half the width of Student's 95% interval; empty without two samples. */
    public static OptionalDouble of(Metric metric) {
        List<Double> samples = metric.samples();
        if (samples == null || samples.size() < 2) {
            return OptionalDouble.empty();
        }
        int n = samples.size();
        double mean =
                samples.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
        double variance = samples.stream()
                        .mapToDouble(sample -> (sample - mean) * (sample - mean))
                        .sum()
                / (n - 1);
        if (variance == 0 || !Double.isFinite(variance)) {
            return variance == 0 ? OptionalDouble.of(0) : OptionalDouble.empty();
        }
        return OptionalDouble.of(TDistribution.of(n - 1).inverseCumulativeProbability(0.975) * Math.sqrt(variance / n));
    }
}
