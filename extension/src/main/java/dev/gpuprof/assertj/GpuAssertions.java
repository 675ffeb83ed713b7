package dev.gpuprof.assertj;

import dev.gpuprof.GpuComparison;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.KernelStats;

/**
 * The entry point of gpuprof's assertions. Import {@code assertThat} statically; it can stand beside AssertJ's own.
 *
 * <pre>{@code
 * GpuProfile profile = gpu.measure(() -> solver.solve(10));
 *
 * assertThat(profile).hasNoHostTransfers();
 * assertThat(profile).kernel("relax").launches().isEqualTo(10);
 * }</pre>
 */
public final class GpuAssertions {
    private GpuAssertions() {}

    /**
     * Starts assertions on a profile. If nothing ran on a device, they fail, except for
     * {@link GpuProfileAssert#hasNoActivity()}.
     */
    public static GpuProfileAssert assertThat(GpuProfile actual) {
        return new GpuProfileAssert(actual);
    }

    /** Starts assertions on the launches of one kernel. */
    public static KernelStatsAssert assertThat(KernelStats actual) {
        return new KernelStatsAssert(actual);
    }

    /** Starts assertions on the result of {@link dev.gpuprof.GpuRecording#compare}. */
    public static GpuComparisonAssert assertThat(GpuComparison actual) {
        return new GpuComparisonAssert(actual);
    }
}
