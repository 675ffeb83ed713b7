package dev.gpuprof.assertj;

import dev.gpuprof.KernelStats;
import dev.gpuprof.internal.Internals;
import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.ProfileText;
import dev.gpuprof.internal.text.Units;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AbstractDoubleAssert;
import org.assertj.core.api.AbstractDurationAssert;
import org.assertj.core.api.AbstractLongAssert;

/**
 * Assertions on the launches of one kernel. Each method returns AssertJ's own assertions on a value of
 * {@link KernelStats}, and throws {@link dev.gpuprof.GpuProfilingException} if that value was not measured.
 *
 * <pre>{@code
 * assertThat(profile).kernel("transpose").counter("shared.bankConflicts").isZero();
 * assertThat(profile).kernel("transpose").ratio("global.store.sectorsPerRequest").isEqualTo(4);
 * }</pre>
 */
public class KernelStatsAssert extends AbstractAssert<KernelStatsAssert, KernelStats> {
    Checks checks = Checks.HARD;

    /** AssertJ needs this constructor. Use {@link GpuAssertions#assertThat(KernelStats)} instead. */
    public KernelStatsAssert(KernelStats actual) {
        super(actual, KernelStatsAssert.class);
    }

    /** Returns assertions on the number of launches of this kernel. */
    public AbstractLongAssert<?> launches() {
        return checks.count(subject("launches", false), () -> kernel().launches());
    }

    /** Returns assertions on the sum of the times that the launches took on the device. */
    public AbstractDurationAssert<?> totalTime() {
        return checks.time(subject("totalTime", false), () -> kernel().totalTime());
    }

    /** Returns assertions on the time of the shortest launch. */
    public AbstractDurationAssert<?> minTime() {
        return percentile("minTime", 0);
    }

    /** Returns assertions on the median time of a launch, which is accurate to within 1%. */
    public AbstractDurationAssert<?> medianTime() {
        return percentile("medianTime", 50);
    }

    /**
     * Returns assertions on the time that this percentage of the launches did not exceed, which is accurate to within
     * 1%.
     *
     * @throws IllegalArgumentException if the percentage is not between 0 and 100
     */
    public AbstractDurationAssert<?> percentileTime(double percent) {
        return percentile("percentile " + Units.number(percent) + " of the time", percent);
    }

    /** Returns assertions on the time of the longest launch. */
    public AbstractDurationAssert<?> maxTime() {
        return percentile("maxTime", 100);
    }

    /**
     * Returns assertions on a count, such as {@code flops.fp32} or {@code shared.bankConflicts}, summed over the
     * launches. {@link dev.gpuprof.GpuCounter} lists the names. On the simulator, a failure shows the lines of the
     * kernel's source that contribute most.
     */
    public AbstractLongAssert<?> counter(String name) {
        return checks.count(subject(name, true), () -> kernel().counter(name));
    }

    /**
     * Returns assertions on a ratio, such as {@code global.load.sectorsPerRequest}, over the launches.
     * {@link dev.gpuprof.GpuCounter} lists the names.
     */
    public AbstractDoubleAssert<?> ratio(String name) {
        return checks.ratio(subject(name, true), () -> kernel().ratio(name));
    }

    private AbstractDurationAssert<?> percentile(String value, double percent) {
        return checks.time(subject(value, false), () -> kernel().percentileTime(percent));
    }

    private Checks.Subject subject(String value, boolean isCounter) {
        return new Checks.Subject(info, value, () -> {
            Kernel kernel = kernel();
            return Checks.Subject.lines(
                    kernel.subject(value),
                    isCounter ? ProfileText.hottestLines(kernel, value) : "",
                    ProfileText.table(kernel.profile()));
        });
    }

    private Kernel kernel() {
        if (actual == null) {
            throw failure("Expected a kernel, but it was null.");
        }
        return Internals.ACCESS.kernel(actual);
    }
}
