package dev.gpuprof.jmh;

import dev.gpuprof.GpuDomain;
import dev.gpuprof.internal.backend.BackendReport;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.config.Validation;
import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.Total;
import dev.gpuprof.internal.results.JmhLabels;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ScalarResult;

/** Turns an iteration's profile into JMH's secondary results. */
final class Rows {
    private static final Set<String> ALWAYS_SHOWN = Stream.of(
                    Total.LAUNCHES, Total.BYTES_TO_DEVICE, Total.BYTES_FROM_DEVICE, Total.MAPPED_BYTES)
            .map(Total::label)
            .collect(Collectors.toSet());

    private Rows() {}

    /** Throws if something that should have been measured was not: JMH would count its missing row as zero. */
    static List<Metric> perOperation(Profile profile, long operations) {
        profile.requireNothingLost();
        if (profile.spec().domains().contains(GpuDomain.KERNEL)) {
            Kernel all = profile.allKernels();
            if (profile.spec().counters().isEmpty()
                    && profile.reports().stream().allMatch(BackendReport::measuresTimes)) {
                all.totalTime();
            }
            shownCounters(profile).stream()
                    .flatMap(name -> PortableCounters.inputsOf(name).stream())
                    .forEach(all::weight);
        }
        return new Metrics(profile)
                .measured().stream()
                        .map(metric -> JmhLabels.perOperation(metric, operations))
                        .toList();
    }

    static List<Result<?>> of(
            Profile profile, List<Metric> perOperation, long operations, long wallNanos, long backlogNanos) {
        List<Result<?>> rows = new ArrayList<>();
        Set<String> counters = shownCounters(profile);
        for (Metric metric : perOperation) {
            double value = metric.value().doubleValue();
            boolean isTotal = metric.scope().equals(Metric.TOTAL);
            if (isTotal && metric.name().equals(Metrics.BUSY_TIME)) {
                rows.add(new QuotientResult(
                        JmhLabels.BUSY, 100 * value * 1e3 * operations / wallNanos, (double) wallNanos, "%"));
            } else if (isTotal
                    && counters.contains(metric.name())
                    && !metric.unit().endsWith("/op")) {
                rows.add(new QuotientResult(
                        JmhLabels.of(metric), value, profile.allKernels().weight(metric.name()), metric.unit()));
            } else if (metric.name().equals(Metrics.KERNEL_TIME)
                    || ALWAYS_SHOWN.contains(metric.name())
                    || (isTotal && counters.contains(metric.name()))) {
                rows.add(new ScalarResult(JmhLabels.of(metric), value, metric.unit(), AggregationPolicy.AVG));
            }
        }
        if (profile.reports().stream().allMatch(BackendReport::measuresTimes)) {
            rows.add(new QuotientResult(JmhLabels.BACKLOG, backlogNanos / 1e6, 1, "ms"));
        }
        if (profile.whyUnmeasured(GpuDomain.API)
                .or(() -> profile.whyPartial(GpuDomain.API))
                .isEmpty()) {
            Collection<String> functions = Objects.requireNonNullElse(
                    profile.spec().apiFunctions(), profile.apiFunctions().keySet());
            functions.forEach(function -> rows.add(new ScalarResult(
                    JmhLabels.API + function,
                    (double) profile.api(function).calls() / operations,
                    "#/op",
                    AggregationPolicy.AVG)));
        }
        return rows;
    }

    /** Those asked for that the device offers; on the simulator, all if none was asked for. */
    private static Set<String> shownCounters(Profile profile) {
        Collection<String> asked = profile.spec().counters();
        if (asked.isEmpty() && profile.spec().domains().contains(GpuDomain.KERNEL)) {
            asked = profile.allKernels().counterNames();
        }
        return asked.stream()
                .filter(name -> profile.devices().stream().anyMatch(device -> Validation.mayOffer(device, name)))
                .collect(Collectors.toSet());
    }
}
