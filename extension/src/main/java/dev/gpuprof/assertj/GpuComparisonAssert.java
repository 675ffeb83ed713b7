package dev.gpuprof.assertj;

import dev.gpuprof.GpuComparison;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.data.Percentage;

/**
 * Assertions on a {@link GpuComparison}. They pass only if the whole 95% confidence interval meets the limit, so a
 * measurement that is too noisy to decide fails, and says so.
 *
 * <pre>{@code
 * GpuComparison comparison = gpu.compare(() -> solver.solve(8), () -> solver.solve(4));
 *
 * assertThat(comparison).isFasterByAtLeast(withPercentage(10));
 * }</pre>
 */
public class GpuComparisonAssert extends AbstractAssert<GpuComparisonAssert, GpuComparison> {
    /** AssertJ needs this constructor. Use {@link GpuAssertions#assertThat(GpuComparison)} instead. */
    public GpuComparisonAssert(GpuComparison actual) {
        super(actual, GpuComparisonAssert.class);
    }

    /** Verifies that the candidate takes at most this much more kernel time than the baseline. */
    public GpuComparisonAssert isSlowerByAtMost(Percentage limit) {
        return hasRatioAtMost(1 + limit.value / 100, "slower by at most " + limit);
    }

    /**
     * Verifies that the candidate takes at least this much less kernel time than the baseline. A gain of 50% means
     * twice as fast.
     */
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
