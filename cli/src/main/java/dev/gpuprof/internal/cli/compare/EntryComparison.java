package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.profile.Total;
import dev.gpuprof.internal.results.JmhLabels;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import dev.gpuprof.internal.results.Uncertainty;
import dev.gpuprof.internal.text.Units;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the metrics of one test or benchmark. */
public final class EntryComparison {
    private static final double ROUNDING = 1e-12;

    private final Entry base;
    private final Entry next;
    private final Thresholds thresholds;
    private final Map<String, Metric> before;
    private final Map<String, Metric> after;
    private final List<Row> rows = new ArrayList<>();
    private int gated;

    public EntryComparison(Entry base, Entry next, Thresholds thresholds) {
        this.base = base;
        this.next = next;
        this.thresholds = thresholds;
        before = byKey(base);
        after = byKey(next);
        addUncalledFunctions(before, after);
        addUncalledFunctions(after, before);
        if (next.failed()) {
            rows.add(Row.about(next.id(), Verdict.FAILED, "the test failed"));
        }
        if (base.failed()) {
            rows.add(Row.about(next.id(), Verdict.NOTED, "not compared, because it failed in the base"));
        } else if (hasFallenBack()) {
            rows.add(Row.about(
                    next.id(),
                    Verdict.REGRESSED,
                    "no kernel runs on a device any more; it may have fallen back to the host"));
        } else if (base.hasActivity() || next.hasActivity()) {
            compareAll();
        }
    }

    public List<Row> rows() {
        return rows;
    }

    /** How many values could have failed. */
    public int gated() {
        return gated;
    }

    private static Map<String, Metric> byKey(Entry entry) {
        Map<String, Metric> metrics = new LinkedHashMap<>();
        entry.metrics().forEach(metric -> metrics.put(metric.key(), metric));
        return metrics;
    }

    // JMH has a row only for the API functions that were called.
    private static void addUncalledFunctions(Map<String, Metric> from, Map<String, Metric> to) {
        Predicate<Metric> isFunction = metric -> (JmhLabels.PREFIX + metric.name()).startsWith(JmhLabels.API);
        if (to.values().stream().anyMatch(isFunction)) {
            from.values().stream()
                    .filter(isFunction)
                    .forEach(calls -> to.putIfAbsent(calls.key(), calls.withSamples(List.of(0.0))));
        }
    }

    // A library that gives up on the device may still upload its data first.
    private boolean hasFallenBack() {
        String key = Metric.key(Metric.TOTAL, Total.LAUNCHES.label());
        Predicate<Map<String, Metric>> launches = metrics -> Stream.ofNullable(metrics.get(key))
                .anyMatch(metric -> metric.value().signum() > 0);
        return launches.test(before)
                && !launches.test(after)
                && !next.notMeasured().containsKey(key);
    }

    private void compareAll() {
        Set<String> scopesBefore = scopes(base);
        Set<String> scopesAfter = scopes(next);
        for (Metric old : before.values()) {
            Metric now = after.get(old.key());
            if (now != null) {
                compare(old, now);
            } else if (old.scope().equals(Metric.TOTAL) || scopesAfter.contains(old.scope())) {
                missing(old);
            } else if (old.name().equals(Total.LAUNCHES.label())) {
                rows.add(new Row(Verdict.NOTED, next.id(), label(old), show(old), "-", "the kernel no longer runs"));
            }
        }
        for (Metric now : after.values()) {
            if (!scopesBefore.contains(now.scope()) && now.name().equals(Total.LAUNCHES.label())) {
                rows.add(new Row(Verdict.NEW, next.id(), label(now), "-", show(now), "gated through the totals"));
            }
        }
    }

    private static Set<String> scopes(Entry entry) {
        return entry.metrics().stream().map(Metric::scope).collect(Collectors.toSet());
    }

    private void missing(Metric old) {
        // A results file has more metrics than JMH has rows.
        boolean otherFormat = (base.run() == null) != (next.run() == null);
        String why = next.notMeasured().get(old.key());
        if (isGated(old) && (why != null || !otherFormat)) {
            rows.add(new Row(
                    Verdict.VANISHED,
                    next.id(),
                    label(old),
                    show(old),
                    "not measured",
                    Objects.requireNonNullElse(why, "")));
        }
    }

    private boolean isGated(Metric metric) {
        return switch (metric.kind()) {
            case EXACT -> true;
            // Fewer flops lower the intensity, and are no regression: so a quotient is gated only in its inputs'
            // absence.
            case DERIVED ->
                PortableCounters.inputsOf(metric.name()).stream()
                        .noneMatch(input -> before.containsKey(Metric.key(metric.scope(), input)));
            case TIME -> thresholds.time() != null && metric.name().equals(Metrics.KERNEL_TIME);
            case HARDWARE, COMPILER -> thresholds.counters() != null;
        };
    }

    private void compare(Metric old, Metric now) {
        boolean dependsOnDevice = old.kind() == Metric.Kind.TIME || old.kind() == Metric.Kind.HARDWARE;
        boolean devicesDiffer = !base.devices().isEmpty()
                && !next.devices().isEmpty()
                && !base.devices().equals(next.devices());
        if (dependsOnDevice && devicesDiffer) {
            refuse(old, now, "refused: different devices, " + base.devices() + " and " + next.devices());
        } else if (!old.unit().equals(now.unit())) {
            refuse(old, now, "refused: different units");
        } else if (old.isLowerBound() || now.isLowerBound()) {
            boolean wasKnown = !old.isLowerBound();
            add(wasKnown ? Verdict.VANISHED : Verdict.NOTED, old, now, "the back end sees only a part");
        } else if (old.kind() == Metric.Kind.EXACT || old.kind() == Metric.Kind.DERIVED) {
            compareExactly(old, now);
        } else {
            compareWithThreshold(old, now, old.kind() == Metric.Kind.TIME ? thresholds.time() : thresholds.counters());
        }
    }

    private void refuse(Metric old, Metric now, String why) {
        if (old.scope().equals(Metric.TOTAL) && !old.name().equals(Metrics.BUSY_TIME)) {
            add(isGated(old) ? Verdict.REFUSED : Verdict.NOTED, old, now, why);
        }
    }

    private void compareExactly(Metric old, Metric now) {
        gated += isGated(old) ? 1 : 0;
        double[] was = sortedSamples(old);
        double[] is = sortedSamples(now);
        if (differs(old, now, was, is)) {
            boolean worse = Direction.of(old).isWorse(0, now.value().compareTo(old.value()));
            add(
                    !isGated(old) ? Verdict.NOTED : worse ? Verdict.REGRESSED : Verdict.IMPROVED,
                    old,
                    now,
                    change(old, now));
        } else if (range(was) > ROUNDING * was[0] && old.scope().equals(Metric.TOTAL)) {
            add(Verdict.NOTED, old, now, "varies between iterations; keep fixtures out with Gpu.unrecorded()");
        }
    }

    // A fixture's work is spread over however many operations an iteration had, so a count can vary on both sides. It
    // has changed if its usual value has, or by well more than it varies; a regression that varies excuses nothing.
    private static boolean differs(Metric old, Metric now, double[] was, double[] is) {
        if (old.samples() == null && now.samples() == null) {
            return old.value().compareTo(now.value()) != 0;
        }
        double rounding = ROUNDING * Math.abs(old.value().doubleValue());
        boolean usualValueChanged =
                hasUsualValue(was) && hasUsualValue(is) && Math.abs(was[was.length / 2] - is[is.length / 2]) > rounding;
        double gap = Math.abs(now.value().doubleValue() - old.value().doubleValue());
        return usualValueChanged || gap > Math.max(3 * Math.min(range(was), range(is)), rounding);
    }

    /** Whether more than half of the samples are one value. */
    private static boolean hasUsualValue(double[] sorted) {
        return Arrays.stream(sorted)
                                .filter(sample -> sample == sorted[sorted.length / 2])
                                .count()
                        * 2
                > sorted.length;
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

    private void compareWithThreshold(Metric old, Metric now, @Nullable Double percent) {
        double was = old.value().doubleValue();
        double is = now.value().doubleValue();
        boolean isHeadline = old.scope().equals(Metric.TOTAL) && !old.name().equals(Metrics.BUSY_TIME) && was != is;
        if (percent == null || !isGated(old)) {
            if (isHeadline) {
                add(Verdict.NOTED, old, now, change(old, now) + ", not gated");
            }
            return;
        }
        gated++;
        double noise =
                Math.hypot(Uncertainty.of(old).orElse(0), Uncertainty.of(now).orElse(0));
        boolean beyond = Math.abs(is - was) > Math.abs(was) * percent / 100;
        String unchecked =
                base.devices().isEmpty() || next.devices().isEmpty() ? "; JMH's JSON does not name its device" : "";
        if (beyond && Math.abs(is - was) > noise) {
            add(
                    Direction.of(old).isWorse(was, is) ? Verdict.REGRESSED : Verdict.IMPROVED,
                    old,
                    now,
                    change(old, now) + unchecked);
        } else if (isHeadline) {
            add(
                    beyond ? Verdict.NOTED : Verdict.SAME,
                    old,
                    now,
                    change(old, now) + (beyond ? ", but within the uncertainty" : "") + unchecked);
        }
    }

    private void add(Verdict verdict, Metric old, Metric now, String remark) {
        rows.add(new Row(verdict, next.id(), label(old), show(old), show(now), remark));
    }

    private static String label(Metric metric) {
        return metric.scope().equals(Metric.TOTAL)
                ? metric.name()
                : metric.name() + " of " + metric.scope().substring(Metric.KERNEL.length());
    }

    private static String change(Metric old, Metric now) {
        return old.value().signum() == 0
                ? "was zero"
                : Units.change(now.value().doubleValue() / old.value().doubleValue());
    }

    private static String show(Metric metric) {
        double value = metric.value().doubleValue();
        if (metric.kind() == Metric.Kind.TIME) {
            OptionalDouble error = Uncertainty.of(metric);
            return (metric.unit().equals("ns") ? Units.time(value) : Units.number(value) + " " + metric.unit())
                    + (error.isPresent() && value > 0
                            ? " +/-" + String.format(Locale.ROOT, "%.1f%%", 100 * error.getAsDouble() / value)
                            : " (one run)");
        }
        boolean isWhole = metric.value().stripTrailingZeros().scale() <= 0;
        return (metric.isLowerBound() ? "at least " : "")
                + Units.plain(isWhole ? metric.value() : metric.value().round(new MathContext(7)))
                + (Set.of("#", "ratio", "share").contains(metric.unit()) ? "" : " " + metric.unit());
    }
}
