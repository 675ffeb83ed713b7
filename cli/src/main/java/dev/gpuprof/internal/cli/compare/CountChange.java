package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.results.Metric;
import java.util.Arrays;
import java.util.List;

/** How a count differs between two results. A test's is exact. A benchmark's may vary between iterations. */
enum CountChange {
    NONE,
    /** It varies by more than it has changed. */
    WITHIN_VARIATION,
    /** By no more than JMH's rounding of operations explains. */
    WITHIN_ROUNDING,
    /** It varies too much to tell, and may be much worse. */
    UNCLEAR,
    CHANGED;

    private static final double ROUNDING = 1e-12;
    /** Variation excuses a mean that is up to this many times the base's. */
    private static final double MOST_EXCUSED = 1.5;

    /** Each overcount is the share by which that side's values may be too high. */
    static CountChange of(Metric old, double oldOvercount, Metric now, double newOvercount) {
        boolean isPerOperation = old.isPerOperation();
        double overcount = isPerOperation ? Math.max(oldOvercount, newOvercount) : 0;
        if (old.samples() == null && now.samples() == null && overcount == 0) {
            return old.value().compareTo(now.value()) == 0 ? NONE : CHANGED;
        }
        double before = old.value().doubleValue();
        double after = now.value().doubleValue();
        double[] was = sortedSamples(old);
        double[] is = sortedSamples(now);
        double rounding = ROUNDING * Math.abs(before);
        double gap = Math.abs(after - before);
        if (overcount > 0) {
            if (after <= before * (1 + newOvercount) && before <= after * (1 + oldOvercount)) {
                return WITHIN_ROUNDING;
            }
            if (range(was) <= was[0] * overcount || range(is) <= is[0] * overcount) {
                return CHANGED;
            }
        }
        // A fixture's work is spread over however many operations an iteration had, so a count can vary on both sides.
        // It has changed if its usual value has, or by well more than it varies.
        boolean haveUsualValues = hasUsualValue(was) && hasUsualValue(is);
        if ((haveUsualValues && Math.abs(was[was.length / 2] - is[is.length / 2]) > rounding)
                || gap > Math.max(3 * Math.min(range(was), range(is)), rounding)) {
            return CHANGED;
        }
        if (!haveUsualValues && after > MOST_EXCUSED * before) {
            return UNCLEAR;
        }
        return range(was) > ROUNDING * was[0] ? WITHIN_VARIATION : NONE;
    }

    /** Whether more than half of the samples are one value. */
    private static boolean hasUsualValue(double[] sorted) {
        long equalToMedian = Arrays.stream(sorted)
                .filter(sample -> sample == sorted[sorted.length / 2])
                .count();
        return equalToMedian * 2 > sorted.length;
    }

    private static double range(double[] sorted) {
        return sorted[sorted.length - 1] - sorted[0];
    }

    private static double[] sortedSamples(Metric metric) {
        List<Double> samples = metric.samples() == null || metric.samples().isEmpty()
                ? List.of(metric.value().doubleValue())
                : metric.samples();
        return samples.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    }
}
