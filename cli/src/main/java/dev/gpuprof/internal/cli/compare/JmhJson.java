package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.files.JsonFile.Node;
import dev.gpuprof.internal.results.JmhLabels;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.text.Units;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Reads the gpu rows of what JMH writes with -rf json. */
final class JmhJson {
    private JmhJson() {}

    static List<Entry> read(Path file, JsonFile json) {
        if (json.root().items().isEmpty()) {
            throw json.refuse("it holds no benchmark. The JMH run may have failed");
        }
        return json.root().items().stream().map(row -> entry(file, json, row)).toList();
    }

    private static Entry entry(Path file, JsonFile json, Node row) {
        Supplier<GpuProfilingException> notJmh =
                () -> json.refuse("it is not a result file of JMH. Write one with -rf json");
        Map<String, String> parameters = new HashMap<>();
        row.get("params")
                .members()
                .forEach((name, value) -> parameters.put(name, value.text().orElseThrow(notJmh)));
        String id = JmhLabels.benchmarkId(
                row.get("benchmark").text().orElseThrow(notJmh),
                parameters,
                row.get("mode").text().orElseThrow(notJmh),
                (int) row.get("threads").number().orElse(1));
        Map<String, Node> rows = new LinkedHashMap<>(row.get("secondaryMetrics").members());
        rows.keySet().removeIf(label -> !label.startsWith(JmhLabels.PREFIX));
        // Only a real device has a backlog, and only the simulator has counters without one.
        boolean simulated = !rows.containsKey(JmhLabels.BACKLOG)
                && !rows.containsKey("gpu.time")
                && rows.keySet().stream()
                        .anyMatch(label -> PortableCounters.find(label.substring(JmhLabels.PREFIX.length()))
                                .isPresent());
        rows.keySet().removeAll(Set.of(JmhLabels.BACKLOG, JmhLabels.BUSY));
        int iterations = samples(row.get("primaryMetric")).size();
        List<Metric> metrics = new ArrayList<>();
        Map<String, String> notMeasured = new HashMap<>();
        rows.forEach((label, value) -> {
            double score = value.get("score").number().orElse(Double.NaN);
            if (!Double.isFinite(score)
                    && !Set.of("NaN", "+INF", "-INF")
                            .contains(value.get("score").text().orElse(""))) {
                throw json.refuse(
                        "the score of " + Units.printable(label + " in " + id) + " is not a number. Repeat the run");
            }
            String unit = value.get("scoreUnit").text().orElseThrow(notJmh);
            List<Double> samples = new ArrayList<>(samples(value));
            // JMH counts a missing row as zero, but leaves those zeros out of its raw data.
            while (!samples.isEmpty() && samples.size() < iterations && unit.endsWith("/op")) {
                samples.add(0.0);
            }
            Metric metric = JmhLabels.parse(label, unit, Double.isFinite(score) ? score : 0, samples, simulated);
            if (Double.isFinite(score)) {
                metrics.add(metric);
            } else {
                notMeasured.put(metric.key(), "JMH reported no finite score.");
            }
        });
        return new Entry(
                Entry.idOf(id, simulated), file, "benchmark", simulated, false, List.of(), metrics, notMeasured, null);
    }

    private static List<Double> samples(Node metric) {
        return metric.get("rawData").items().stream()
                .flatMap(fork -> fork.items().stream())
                .flatMap(sample ->
                        sample.number().stream().filter(Double::isFinite).boxed())
                .toList();
    }
}
