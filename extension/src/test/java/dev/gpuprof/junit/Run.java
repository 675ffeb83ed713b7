package dev.gpuprof.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.ResultsFolder;
import dev.gpuprof.internal.settings.Settings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/** Fixture classes, run through the real engine. */
record Run(EngineExecutionResults events, Path folder) {
    static Run of(Path folder, Map<String, String> parameters, Class<?>... fixtures) {
        return of(
                folder,
                parameters,
                Arrays.stream(fixtures).map(DiscoverySelectors::selectClass).toArray(DiscoverySelector[]::new));
    }

    /** As Surefire reruns a test. */
    static Run again(Path folder, String uniqueId) {
        return of(folder, Map.of(), new DiscoverySelector[] {DiscoverySelectors.selectUniqueId(uniqueId)});
    }

    private static Run of(Path folder, Map<String, String> parameters, DiscoverySelector[] selectors) {
        EngineTestKit.Builder engine = EngineTestKit.engine("junit-jupiter")
                .configurationParameter("gpuprof.resultsDir", folder.toString())
                .configurationParameters(parameters)
                .selectors(selectors);
        try {
            return new Run(engine.execute(), folder);
        } finally {
            Settings.useConfigurationParameters(Set.of(), key -> Optional.empty());
        }
    }

    static Run of(Path folder, Class<?>... fixtures) {
        return of(folder, Map.of(), fixtures);
    }

    /** By method name. */
    Map<String, Throwable> failures() {
        return events.allEvents().failed().stream()
                .collect(Collectors.toMap(
                        event -> event.getTestDescriptor().getDisplayName().replaceFirst("\\(.*", ""),
                        event -> event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow()));
    }

    List<String> skipReasons() {
        return events.allEvents()
                .skipped()
                .map(event -> event.getRequiredPayload(String.class))
                .toList();
    }

    List<String> reportEntries() {
        return events.allEvents()
                .reportingEntryPublished()
                .map(event -> event.getRequiredPayload(ReportEntry.class)
                        .getKeyValuePairs()
                        .get("gpuprof"))
                .toList();
    }

    List<ResultFile> results() {
        return Stream.ofNullable(folder.toFile().listFiles((parent, name) -> name.endsWith(".json")))
                .flatMap(Arrays::stream)
                .map(file -> ResultsFolder.read(file.toPath()))
                .toList();
    }

    /** From the results files, by the id after the outermost class. */
    Map<String, Integer> launches() {
        assertThat(failures()).isEmpty();
        return results().stream()
                .collect(Collectors.toMap(
                        result -> result.id().replaceFirst("^[^$]*\\$", ""), result -> result.metrics().stream()
                                .filter(metric -> metric.key().equals("total launches"))
                                .findFirst()
                                .orElseThrow()
                                .value()
                                .intValueExact()));
    }
}
