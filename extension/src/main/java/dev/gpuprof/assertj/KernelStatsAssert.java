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

/** Assertions on a {@link KernelStats}. Each method leads to AssertJ's assertions on the value of its name. */
public class KernelStatsAssert extends AbstractAssert<KernelStatsAssert, KernelStats> {
    Checks checks = Checks.HARD;

    /** For AssertJ; use {@link GpuAssertions#assertThat(KernelStats)}. */
    public KernelStatsAssert(KernelStats actual) {
        super(actual, KernelStatsAssert.class);
    }

    public AbstractLongAssert<?> launches() {
        return checks.count(subject("launches", false), () -> kernel().launches());
    }

    public AbstractDurationAssert<?> totalTime() {
        return checks.time(subject("totalTime", false), () -> kernel().totalTime());
    }

    public AbstractDurationAssert<?> minTime() {
        return percentile("minTime", 0);
    }

    public AbstractDurationAssert<?> medianTime() {
        return percentile("medianTime", 50);
    }

    public AbstractDurationAssert<?> percentileTime(double percent) {
        return percentile("percentile " + Units.number(percent) + " of the time", percent);
    }

    public AbstractDurationAssert<?> maxTime() {
        return percentile("maxTime", 100);
    }

    /** On the simulator, a failure shows the source lines that contribute most. */
    public AbstractLongAssert<?> counter(String name) {
        return checks.count(subject(name, true), () -> kernel().counter(name));
    }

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
