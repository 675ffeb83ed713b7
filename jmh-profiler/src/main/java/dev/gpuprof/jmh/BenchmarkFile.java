package dev.gpuprof.jmh;

import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.results.JmhLabels;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.Results;
import dev.gpuprof.internal.results.ResultsFolder;
import dev.gpuprof.internal.results.Runs;
import dev.gpuprof.internal.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;

/** A benchmark's results file: a sample of each metric for each measured iteration of each fork, and the last timeline. */
final class BenchmarkFile {
    private final Results.Subject subject;
    private final Map<String, Metric> described = new LinkedHashMap<>();
    private final List<Map<String, Double>> iterations = new ArrayList<>();
    private final Map<String, String> notMeasured = new LinkedHashMap<>();
    private @Nullable Profile last;

    BenchmarkFile(BenchmarkParams benchmark) {
        Map<String, String> parameters = new HashMap<>();
        benchmark.getParamsKeys().forEach(key -> parameters.put(key, benchmark.getParam(key)));
        String id = JmhLabels.benchmarkId(
                benchmark.getBenchmark(), parameters, benchmark.getMode().shortLabel(), benchmark.getThreads());
        subject = new Results.Subject("benchmark", id, id);
    }

    void add(Profile profile, List<Metric> perOperation) {
        last = profile;
        if (profile.hasDeviceActivity()) {
            notMeasured.putAll(new Metrics(profile).notMeasured());
        }
        Map<String, Double> values = new HashMap<>();
        for (Metric metric : perOperation) {
            described.put(metric.key(), metric);
            values.put(metric.key(), metric.value().doubleValue());
        }
        iterations.add(values);
    }

    void write() {
        if (last == null || ForkLink.forkNumber() < 0) {
            return;
        }
        Path folder = Settings.current().resultsDir();
        ResultFile result = Results.of(subject, Runs.now(folder, ForkLink.runStarted()), last, Results.Outcome.PASSED);
        if (ForkLink.forkNumber() > 0) {
            addEarlierForks(ResultsFolder.fileOf(folder, result));
        }
        // What any iteration failed to measure has no mean.
        described.keySet().removeAll(notMeasured.keySet());
        ResultsFolder.write(
                folder,
                result.withMetrics(
                        described.values().stream().map(this::averaged).toList(), notMeasured));
    }

    private void addEarlierForks(Path file) {
        ResultFile earlier = Files.exists(file) ? ResultsFolder.read(file) : null;
        if (earlier == null || !earlier.run().started().equals(ForkLink.runStarted())) {
            return;
        }
        notMeasured.putAll(earlier.notMeasured());
        List<Map<String, Double>> theirs = new ArrayList<>();
        for (Metric metric : earlier.metrics()) {
            described.putIfAbsent(metric.key(), metric);
            List<Double> samples = Objects.requireNonNullElse(metric.samples(), List.of());
            for (int i = 0; i < samples.size(); i++) {
                if (theirs.size() == i) {
                    theirs.add(new HashMap<>());
                }
                theirs.get(i).put(metric.key(), samples.get(i));
            }
        }
        iterations.addAll(0, theirs);
    }

    // A kernel that an iteration did not launch ran 0 times in it. A missing quotient is simply unknown.
    private Metric averaged(Metric metric) {
        List<Double> samples = iterations.stream()
                .filter(values -> metric.unit().endsWith("/op") || values.containsKey(metric.key()))
                .map(values -> values.getOrDefault(metric.key(), 0.0))
                .toList();
        return metric.withSamples(samples);
    }
}
