package dev.gpuprof.internal.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.ResultFile;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One test or benchmark as the page shows it.
 *
 * @param id as in a comparison's rows
 */
record ResultData(
        String id,
        String name,
        String kind,
        String outcome,
        @Nullable String failure,
        String backend,
        List<ResultFile.UsedDevice> devices,
        Map<String, Values.Value> totals,
        List<KernelData> kernels,
        List<ResultFile.Site> sites,
        List<Finding> findings,
        TimelineData timeline) {

    record KernelData(
            String name,
            Map<String, Values.Value> values,
            @Nullable Map<String, Long> percentiles,
            Map<String, Long> shapes,
            Map<String, Long> programs,
            List<SourceData> sources,
            List<ResultFile.Bug> errors) {}

    /** @param text a key of {@link ReportData#sources()} */
    record SourceData(
            String text,
            Map<Integer, Map<String, Long>> lines,
            @Nullable String file,
            @Nullable Map<Integer, Map<String, Long>> inCallees,
            @Nullable List<Integer> body) {}

    /** @param sources gets the texts of the programs, which many results share */
    static ResultData of(ResultFile result, int mostBars, Map<String, String> sources) {
        Values values = new Values(result);
        List<KernelData> kernels = result.kernels().stream()
                .map(kernel -> new KernelData(
                        kernel.name(),
                        values.in(Metric.scopeOf(kernel.name())),
                        kernel.percentileNanos(),
                        kernel.shapes(),
                        kernel.programs(),
                        kernel.sources().stream()
                                .map(source -> share(source, sources))
                                .toList(),
                        kernel.errors()))
                .toList();
        return new ResultData(
                result.id(),
                result.name(),
                result.kind(),
                result.outcome(),
                result.failure(),
                result.backend(),
                result.devices(),
                values.in(Metric.TOTAL),
                kernels,
                result.sites(),
                Finding.of(result),
                TimelineData.of(result, mostBars));
    }

    ResultData withId(String other) {
        return new ResultData(
                other, name, kind, outcome, failure, backend, devices, totals, kernels, sites, findings, timeline);
    }

    private static SourceData share(ResultFile.Source source, Map<String, String> sources) {
        String key = UUID.nameUUIDFromBytes(source.text().getBytes(UTF_8)).toString();
        sources.putIfAbsent(key, source.text());
        return new SourceData(key, source.lines(), source.file(), source.inCallees(), source.body());
    }
}
