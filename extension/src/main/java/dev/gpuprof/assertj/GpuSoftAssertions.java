package dev.gpuprof.assertj;

import dev.gpuprof.GpuComparison;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.KernelStats;
import java.util.function.Consumer;
import org.assertj.core.api.AbstractSoftAssertions;
import org.assertj.core.api.SoftAssertionsProvider;
import org.assertj.core.api.StandardSoftAssertionsProvider;

/**
 * Collects the failures of gpuprof's assertions and of AssertJ's own, and reports them together. A value that was not
 * measured is collected as a failure too.
 *
 * <pre>{@code
 * GpuSoftAssertions.assertSoftly(softly -> {
 *     softly.assertThat(profile).launches().isEqualTo(3);
 *     softly.assertThat(profile).bytesToDevice().isZero();
 * });
 * }</pre>
 */
public class GpuSoftAssertions extends AbstractSoftAssertions implements StandardSoftAssertionsProvider {
    /** Creates an empty collector. Its failures are reported only when {@link #assertAll()} is called. */
    public GpuSoftAssertions() {}

    /** Runs the assertions, and then throws one {@link AssertionError} with all their failures, if there were any. */
    public static void assertSoftly(Consumer<GpuSoftAssertions> assertions) {
        SoftAssertionsProvider.assertSoftly(GpuSoftAssertions.class, assertions);
    }

    /** Starts assertions on a profile, whose failures are collected instead of thrown. */
    public GpuProfileAssert assertThat(GpuProfile actual) {
        return new Checks(this).profile(actual);
    }

    /** Starts assertions on the launches of one kernel, whose failures are collected instead of thrown. */
    public KernelStatsAssert assertThat(KernelStats actual) {
        return new Checks(this).kernel(actual);
    }

    /** Starts assertions on a comparison, whose failures are collected instead of thrown. */
    public GpuComparisonAssert assertThat(GpuComparison actual) {
        return proxy(GpuComparisonAssert.class, GpuComparison.class, actual);
    }
}
