package dev.gpuprof.assertj;

import dev.gpuprof.GpuComparison;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.KernelStats;
import java.util.function.Consumer;
import org.assertj.core.api.AbstractSoftAssertions;
import org.assertj.core.api.SoftAssertionsProvider;
import org.assertj.core.api.StandardSoftAssertionsProvider;

/** AssertJ's soft assertions and gpuprof's. It also collects navigated failures, and values that were not measured. */
public class GpuSoftAssertions extends AbstractSoftAssertions implements StandardSoftAssertionsProvider {
    public GpuSoftAssertions() {}

    /** Runs the assertions, then throws all their failures together. */
    public static void assertSoftly(Consumer<GpuSoftAssertions> assertions) {
        SoftAssertionsProvider.assertSoftly(GpuSoftAssertions.class, assertions);
    }

    public GpuProfileAssert assertThat(GpuProfile actual) {
        return new Checks(this).profile(actual);
    }

    public KernelStatsAssert assertThat(KernelStats actual) {
        return new Checks(this).kernel(actual);
    }

    public GpuComparisonAssert assertThat(GpuComparison actual) {
        return proxy(GpuComparisonAssert.class, GpuComparison.class, actual);
    }
}
