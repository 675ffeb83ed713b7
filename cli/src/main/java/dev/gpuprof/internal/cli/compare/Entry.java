package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.profile.Total;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.ResultFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One test or benchmark, without its timeline.
 *
 * @param id unique in its set
 * @param devices their names; empty where the source does not say, as in JMH's JSON
 * @param run absent in JMH's JSON
 */
public record Entry(
        String id,
        Path file,
        String kind,
        boolean simulated,
        boolean failed,
        List<String> devices,
        List<Metric> metrics,
        Map<String, String> notMeasured,
        ResultFile.@Nullable Run run) {

    static Entry of(Path file, ResultFile result) {
        return new Entry(
                idOf(result),
                file,
                result.kind(),
                result.isSimulated(),
                !result.outcome().equals("passed"),
                result.devices().stream()
                        .map(ResultFile.UsedDevice::name)
                        .distinct()
                        .sorted()
                        .toList(),
                result.metrics(),
                result.notMeasured(),
                result.run());
    }

    /** A test's results on the simulator and on a device can share a folder. */
    public static String idOf(ResultFile result) {
        return idOf(result.id(), result.isSimulated());
    }

    static String idOf(String id, boolean simulated) {
        return simulated ? id + " (simulator)" : id;
    }

    boolean hasActivity() {
        return metrics.stream()
                .anyMatch(metric -> metric.kind() == Metric.Kind.EXACT
                        && metric.value().signum() > 0
                        && !metric.name().equals(Total.BUILDS.label())
                        && !metric.name().equals(Total.ALLOCATED_BYTES.label()));
    }
}
