package dev.gpuprof.assertj;

import dev.gpuprof.GpuComparison;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.data.Percentage;

/** Assertions on a {@link GpuComparison}. They pass only if the whole 95% interval agrees. */
public class GpuComparisonAssert extends AbstractAssert<GpuComparisonAssert, GpuComparison> {
    /** For AssertJ; use {@link GpuAssertions#assertThat(GpuComparison)}. */
    public GpuComparisonAssert(GpuComparison actual) {
        super(actual, GpuComparisonAssert.class);
    }

    /** The candidate takes at most this much more kernel time than the baseline. */
    public GpuComparisonAssert isSlowerByAtMost(Percentage limit) {
        return hasRatioAtMost(1 + limit.value / 100, "slower by at most " + limit);
    }

    /** The candidate takes at least this much less kernel time than the baseline: 50% is twice as fast. */
    public GpuComparisonAssert isFasterByAtLeast(Percentage gain) {
        return hasRatioAtMost(1 - gain.value / 100, "faster by at least " + gain);
    }

    private GpuComparisonAssert hasRatioAtMost(double limit, String expectation) {
        isNotNull();
        if (actual.upperRatio() <= limit) {
            return myself;
        }
        throw failure(
                "Expected the candidate to be %s, but %s",
                expectation,
                actual.lowerRatio() > limit
                        ? "it took " + actual + "."
                        : "the result is inconclusive: " + actual
                                + " lies on both sides of the limit. Give compare more time, or use a quieter machine.");
    }
}
