package dev.gpuprof.internal.cli.compare;

import static java.util.Objects.requireNonNull;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.ResultsFolder;
import dev.gpuprof.internal.text.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The results in a folder and those below it, in one results file, or in JMH's JSON.
 *
 * @param current by id
 * @param stale files that an earlier build left beside those of a later one
 */
public record ResultSet(Path source, SortedMap<String, Entry> current, SortedMap<String, Entry> stale) {
    private static final int DEEPEST_FOLDER = 8;
    /** The JVMs of one build follow each other more closely than two builds do. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(2);

    /** Files from another machine look like another shard's, unless they are this much older. */
    private static final Duration LONGEST_BUILD = Duration.ofHours(6);

    /** @param mixedRuns whether to take files of all builds as current */
    public static ResultSet read(Path source, boolean mixedRuns) {
        return read(source, mixedRuns, (file, result) -> {});
    }

    /** @param reader sees each results file whole, stale or not, on any thread */
    public static ResultSet read(Path source, boolean mixedRuns, BiConsumer<Path, ResultFile> reader) {
        List<Entry> entries = files(source).parallelStream()
                .flatMap(file -> entries(file, reader).stream())
                .toList();
        Map<List<Object>, Instant> latestBuilds = latestBuilds(entries);
        ResultSet set = new ResultSet(source, new TreeMap<>(), new TreeMap<>());
        Instant newest = entries.stream()
                .flatMap(entry -> Stream.ofNullable(entry.run()))
                .map(run -> Instant.parse(run.written()))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        for (Entry entry : entries) {
            ResultFile.Run run = entry.run();
            boolean isStale = run != null
                    && !mixedRuns
                    && (Instant.parse(run.started()).isBefore(latestBuilds.getOrDefault(series(entry), Instant.MIN))
                            || Duration.between(Instant.parse(run.written()), newest)
                                            .compareTo(LONGEST_BUILD)
                                    > 0);
            Entry twin = (isStale ? set.stale : set.current).put(entry.id(), entry);
            if (twin != null && !isStale) {
                throw new GpuProfilingException("Two results for " + Units.printable(entry.id()) + ": " + twin.file()
                        + " and " + entry.file() + ". Keep one; shards must not run the same test.");
            }
        }
        set.stale.keySet().removeAll(set.current.keySet());
        return set;
    }

    public static List<Path> files(Path source) {
        if (!Files.isDirectory(source)) {
            return List.of(source);
        }
        try (Stream<Path> walk = Files.walk(source.toRealPath(), DEEPEST_FOLDER)) {
            Path root = source.toRealPath();
            List<Path> files = walk.map(file -> source.resolve(root.relativize(file)))
                    .filter(file ->
                            file.getFileName().toString().matches("(?is)[^.].*\\.json") && !Files.isDirectory(file))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new GpuProfilingException(
                        "No results in " + source + ". Check that the tests ran, and were not skipped.");
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new GpuProfilingException("Cannot read " + source + ": " + e.getMessage() + ".", e);
        }
    }

    private static List<Entry> entries(Path file, BiConsumer<Path, ResultFile> reader) {
        JsonFile json = JsonFile.read(file);
        if (json.root().isArray()) {
            return JmhJson.read(file, json);
        }
        ResultFile result = ResultsFolder.parse(json);
        reader.accept(file, result);
        return result.outcome().equals("skipped") ? List.of() : List.of(Entry.of(file, result));
    }

    // Tests and benchmarks, and the simulator and a device, are run apart even in one build.
    private static List<Object> series(Entry entry) {
        return List.of(requireNonNull(entry.run()).origin(), entry.kind(), entry.simulated());
    }

    /** When the last build of each series began. */
    private static Map<List<Object>, Instant> latestBuilds(List<Entry> entries) {
        Map<List<Object>, SortedMap<Instant, Instant>> runs = new HashMap<>();
        for (Entry entry : entries) {
            ResultFile.Run run = entry.run();
            if (run != null) {
                runs.computeIfAbsent(series(entry), series -> new TreeMap<>())
                        .merge(
                                Instant.parse(run.started()),
                                Instant.parse(run.written()),
                                (a, b) -> a.isAfter(b) ? a : b);
            }
        }
        Map<List<Object>, Instant> starts = new HashMap<>();
        runs.forEach((series, endsByStart) -> {
            Instant end = Instant.MIN;
            for (Map.Entry<Instant, Instant> run : endsByStart.entrySet()) {
                if (Duration.between(end, run.getKey()).compareTo(LONGEST_GAP) > 0) {
                    starts.put(series, run.getKey());
                }
                end = run.getValue().isAfter(end) ? run.getValue() : end;
            }
        });
        return starts;
    }
}
