package dev.gpuprof.internal.results;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.Total;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Flattens a profile. What was not measured gets a reason instead of a number. */
public final class Metrics {
    public static final String KERNEL_TIME = "kernelTime";
    public static final String BUSY_TIME = "busyTime";

    private final List<Metric> measured = new ArrayList<>();
    private final Map<String, String> notMeasured = new LinkedHashMap<>();

    public Metrics(Profile profile) {
        for (Total total : Total.values()) {
            Boolean atLeast = profile.whyPartial(total.domain()).isPresent() ? Boolean.TRUE : null;
            attempt(
                    Metric.TOTAL,
                    total.label(),
                    () -> measured.add(new Metric(
                            Metric.TOTAL,
                            total.label(),
                            Metric.Kind.EXACT,
                            total.isBytes() ? "B" : "#",
                            BigDecimal.valueOf(profile.atLeast(total)),
                            atLeast,
                            null)));
        }
        attempt(Metric.TOTAL, KERNEL_TIME, () -> addKernelValues(Metric.TOTAL, profile.allKernels()));
        addTime(Metric.TOTAL, BUSY_TIME, profile::busyTime);
        attempt(Metric.TOTAL, "kernels", () -> profile.kernels().forEach(kernel -> {
            String scope = Metric.KERNEL + kernel.name();
            add(scope, Total.LAUNCHES.label(), Metric.Kind.EXACT, "#", () -> BigDecimal.valueOf(kernel.launches()));
            addKernelValues(scope, kernel);
        }));
    }

    public List<Metric> measured() {
        return measured;
    }

    /** Reasons, by {@link Metric#key}. */
    public Map<String, String> notMeasured() {
        return notMeasured;
    }

    private void addKernelValues(String scope, Kernel kernel) {
        addTime(scope, KERNEL_TIME, kernel::totalTime);
        for (String name : kernel.counterNames()) {
            add(
                    scope,
                    name,
                    Metric.kindOfCounter(name, kernel.isSimulated()),
                    PortableCounters.find(name)
                            .map(counter -> counter.addsUp() && !counter.unit().equals("B") ? "#" : counter.unit())
                            .orElse(kernel.isRatio(name) ? "ratio" : "#"),
                    () -> kernel.isRatio(name) ? finite(kernel.ratio(name)) : BigDecimal.valueOf(kernel.counter(name)));
        }
    }

    private static BigDecimal finite(double value) {
        if (!Double.isFinite(value)) {
            throw new GpuProfilingException("The driver gave no finite value.");
        }
        return BigDecimal.valueOf(value);
    }

    private void addTime(String scope, String name, Supplier<Duration> time) {
        add(
                scope,
                name,
                Metric.Kind.TIME,
                "ns",
                () -> BigDecimal.valueOf(time.get().toNanos()));
    }

    private void add(String scope, String name, Metric.Kind kind, String unit, Supplier<BigDecimal> value) {
        attempt(scope, name, () -> measured.add(new Metric(scope, name, kind, unit, value.get(), null, null)));
    }

    private void attempt(String scope, String name, Runnable reading) {
        try {
            reading.run();
        } catch (GpuProfilingException e) {
            notMeasured.put(Metric.key(scope, name), String.valueOf(e.getMessage()));
        }
    }
}
