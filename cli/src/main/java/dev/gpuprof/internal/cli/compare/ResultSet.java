package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.ResultsFolder;
import dev.gpuprof.internal.text.Excerpt;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * The results in a folder and those below it, in one results file, or in JMH's JSON. All maps are by id.
 *
 * @param current those that ran
 * @param stale files that an earlier build left beside those of a later one
 */
public record ResultSet(
        Path source,
        SortedMap<String, Entry> current,
        SortedMap<String, Entry> skipped,
        SortedMap<String, Entry> stale) {

    /** @param mixedRuns whether to take files of all builds as current */
    public static ResultSet read(Path source, boolean mixedRuns) {
        return read(source, mixedRuns, (file, result) -> {});
    }

    /** @param reader sees each results file whole, stale or not, on any thread */
    public static ResultSet read(Path source, boolean mixedRuns, BiConsumer<Path, ResultFile> reader) {
        ResultFiles files = ResultFiles.in(source);
        List<Entry> entries = files.results().parallelStream()
                .flatMap(file -> entries(file, reader).stream())
                .toList();
        LatestBuilds latest = new LatestBuilds(entries, files.leftoverLists());
        ResultSet set = new ResultSet(source, new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        Map<String, List<Entry>> runsOfEach = new HashMap<>();
        for (Entry entry : entries) {
            if (mixedRuns || !latest.isStale(entry)) {
                add(entry, runsOfEach.computeIfAbsent(entry.id(), id -> new ArrayList<>()));
            } else if (!entry.outcome().isSkipped()) {
                set.stale.put(entry.id(), entry);
            }
        }
        set.stale.keySet().removeAll(runsOfEach.keySet());
        runsOfEach.values().forEach(set::addAll);
        return set;
    }

    private static void add(Entry entry, List<Entry> runs) {
        Entry twin = runs.stream()
                .filter(other -> areTwins(entry, other))
                .findFirst()
                .orElse(null);
        if (twin == null) {
            runs.add(entry);
        } else if (replaces(entry, twin)) {
            runs.set(runs.indexOf(twin), entry);
        } else if (!replaces(twin, entry)) {
            throw new GpuProfilingException("Two results for " + Excerpt.line(entry.id()) + ": " + twin.file() + " and "
                    + entry.file() + ". Keep one; shards must not run the same test.");
        }
    }

    private static boolean areTwins(Entry a, Entry b) {
        return a.execution() == b.execution()
                && (a.module().equals(b.module())
                        || a.module().isEmpty()
                        || b.module().isEmpty());
    }

    private static boolean replaces(Entry entry, Entry twin) {
        ResultFile.Run run = entry.run();
        ResultFile.Run other = twin.run();
        if (run != null
                && other != null
                && run.origin().equals(other.origin())
                && !run.stamp().equals(other.stamp())) {
            return Instant.parse(run.started()).isAfter(Instant.parse(other.started()));
        }
        return twin.outcome().isSkipped();
    }

    private void addAll(List<Entry> runs) {
        boolean hasModules = runs.stream().map(Entry::module).distinct().count() > 1;
        for (Entry run : runs) {
            String id = run.id()
                    + (hasModules ? " (module " + run.module() + ")" : "")
                    + (run.execution() > 1 ? " (execution " + run.execution() + ")" : "");
            (run.outcome().isSkipped() ? skipped : current).put(id, run.named(id));
        }
    }

    /** For commands that have nothing to show without them. */
    public ResultSet requireCurrent() {
        if (current.isEmpty()) {
            throw new GpuProfilingException("No results in " + source + " are of tests that ran in the latest build: "
                    + skipped.size() + " were skipped, and " + stale.size() + " are left from an earlier one. "
                    + (stale.isEmpty()
                            ? "Run gpuprof doctor if no back end was usable."
                            : "--mixed-runs accepts those."));
        }
        return this;
    }

    private static List<Entry> entries(Path file, BiConsumer<Path, ResultFile> reader) {
        JsonFile json = JsonFile.read(file);
        if (json.root().isArray()) {
            return JmhJson.read(file, json);
        }
        ResultFile result = ResultsFolder.parse(json);
        reader.accept(file, result);
        return List.of(Entry.of(file, result));
    }
}
