package dev.gpuprof.internal.results;

import dev.gpuprof.internal.backend.Backend;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.profile.Total;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** How metrics are named, and measured, as rows of JMH. */
public final class JmhLabels {
    public static final String PREFIX = "gpu.";
    public static final String BUSY = "gpu.busy";
    public static final String BACKLOG = "gpu.backlog";
    public static final String API = "gpu.api.";

    private static final String KERNEL = "gpu.kernel.";
    private static final String AT_LEAST = ".atLeast";
    private static final Map<String, String> RENAMED = Map.of(
            Metrics.KERNEL_TIME,
            "time",
            Total.BYTES_TO_DEVICE.label(),
            "bytes.toDevice",
            Total.BYTES_FROM_DEVICE.label(),
            "bytes.fromDevice",
            Total.MAPPED_BYTES.label(),
            "bytes.mapped");

    private JmhLabels() {}

    public static String of(Metric metric) {
        String name = RENAMED.getOrDefault(metric.name(), metric.name()) + (metric.isLowerBound() ? AT_LEAST : "");
        return metric.scope().equals(Metric.TOTAL)
                ? PREFIX + name
                : KERNEL + metric.scope().substring(Metric.KERNEL.length()) + "." + name;
    }

    /** The reverse of {@link #of}, for a label that starts with {@link #PREFIX}. */
    public static Metric parse(String label, String unit, double value, List<Double> samples, boolean simulated) {
        boolean atLeast = label.endsWith(AT_LEAST);
        String rest = label.substring(PREFIX.length(), label.length() - (atLeast ? AT_LEAST.length() : 0));
        String scope = Metric.TOTAL;
        if (label.startsWith(KERNEL) && label.lastIndexOf('.') > KERNEL.length()) {
            scope = Metric.KERNEL + label.substring(KERNEL.length(), label.lastIndexOf('.'));
            rest = label.substring(label.lastIndexOf('.') + 1);
        }
        String row = rest;
        String name = RENAMED.entrySet().stream()
                .filter(entry -> entry.getValue().equals(row))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(row);
        Metric.Kind kind = Metric.Kind.EXACT;
        if (name.equals(Metrics.KERNEL_TIME)) {
            kind = Metric.Kind.TIME;
        } else if (PortableCounters.find(name).isPresent()
                || Backend.ofCounter(name).isPresent()) {
            kind = Metric.kindOfCounter(name, simulated);
        }
        return new Metric(scope, name, kind, unit, BigDecimal.valueOf(value), atLeast ? Boolean.TRUE : null, samples);
    }

    /** Times become microseconds. Quotients stay as they are. */
    public static Metric perOperation(Metric metric, long operations) {
        boolean isTime = metric.kind() == Metric.Kind.TIME;
        if (!isTime && !Set.of("#", "B").contains(metric.unit())) {
            return metric;
        }
        BigDecimal value = metric.value()
                .movePointLeft(isTime ? 3 : 0)
                .divide(BigDecimal.valueOf(operations), MathContext.DECIMAL64);
        return new Metric(
                metric.scope(),
                metric.name(),
                metric.kind(),
                (isTime ? "us" : metric.unit()) + "/op",
                value,
                metric.atLeast(),
                null);
    }

    /** What makes a row of JMH's table one row. */
    public static String benchmarkId(String benchmark, Map<String, String> parameters, String mode, int threads) {
        return benchmark
                + (parameters.isEmpty()
                        ? ""
                        : new TreeMap<>(parameters).entrySet().toString()) + " " + mode
                + (threads == 1 ? "" : " " + threads + " threads");
    }
}
