package dev.gpuprof.assertj;

import dev.gpuprof.GpuComparison;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.KernelStats;

/**
 * The entry point, to import statically beside AssertJ's own. On a profile with no device activity every assertion
 * fails, except {@link GpuProfileAssert#hasNoActivity()}.
 */
public final class GpuAssertions {
    private GpuAssertions() {}

    public static GpuProfileAssert assertThat(GpuProfile actual) {
        return new GpuProfileAssert(actual);
    }

    public static KernelStatsAssert assertThat(KernelStats actual) {
        return new KernelStatsAssert(actual);
    }

    public static GpuComparisonAssert assertThat(GpuComparison actual) {
        return new GpuComparisonAssert(actual);
    }
}
