package dev.gpuprof.internal.results;

import dev.gpuprof.GpuActivity;
import dev.gpuprof.internal.backend.Device;
import dev.gpuprof.internal.profile.Activity;
import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.SourceLine;
import dev.gpuprof.internal.profile.Total;
import dev.gpuprof.internal.settings.Settings;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the results file of a profile. */
public final class Results {
    private static final int MOST_EVENTS = 2000;
    private static final int MOST_SITES = 200;
    private static final int[] PERCENTILES = {0, 5, 25, 50, 75, 95, 100};

    /**
     * Whose result it is.
     *
     * @param kind "test" or "benchmark"
     * @param id the same in every run, and unique within one
     */
    public record Subject(String kind, String id, String name) {}

    /** @param label "passed", "failed", or "skipped" if an assumption ended the test */
    public record Outcome(String label, @Nullable String message) {
        public static final Outcome PASSED = new Outcome("passed", null);
    }

    private Results() {}

    public static ResultFile of(Subject subject, ResultFile.Run run, Profile profile, Outcome outcome) {
        Metrics metrics = new Metrics(profile);
        boolean hasKernels = !metrics.notMeasured().containsKey(Metric.key(Metric.TOTAL, "kernels"));
        List<Activity> activities = profile.keptActivities();
        List<Activity> first = activities.stream()
                .filter(each -> each.submitNanos().isPresent())
                .limit(MOST_EVENTS)
                .toList();
        long origin = first.stream().mapToLong(Results::earliestTime).min().orElse(0);
        return new ResultFile(
                ResultFile.FORMAT,
                ResultFile.VERSION,
                subject.kind(),
                subject.id(),
                subject.name(),
                outcome.label(),
                outcome.message(),
                run,
                profile.backendLabel(),
                profile.devices().stream()
                        .map(device -> new ResultFile.UsedDevice(
                                device.index(), device.name(), device.backend().label()))
                        .toList(),
                metrics.measured(),
                metrics.notMeasured(),
                hasKernels ? profile.kernels().stream().map(Results::detail).toList() : List.of(),
                sites(activities),
                first.stream().map(activity -> event(activity, origin)).toList(),
                profile.omittedActivities() + activities.size() - first.size());
    }

    /** For a test whose profile could not be read. It replaces the file of an earlier run. */
    public static ResultFile unreadable(Subject subject, ResultFile.Run run, String failure) {
        return new ResultFile(
                ResultFile.FORMAT,
                ResultFile.VERSION,
                subject.kind(),
                subject.id(),
                subject.name(),
                "failed",
                failure,
                run,
                Settings.current().backend(),
                List.of(),
                List.of(),
                Map.of(Metric.key(Metric.TOTAL, Total.LAUNCHES.label()), failure),
                List.of(),
                List.of(),
                List.of(),
                0L);
    }

    private static ResultFile.KernelDetail detail(Kernel kernel) {
        Map<String, Long> percentiles = null;
        if (kernel.whyUntimed().isEmpty()) {
            percentiles = new LinkedHashMap<>();
            for (int percent : PERCENTILES) {
                percentiles.put(
                        String.valueOf(percent), kernel.percentileTime(percent).toNanos());
            }
        }
        Map<String, Long> shapes = new LinkedHashMap<>();
        kernel.shapes().forEach((shape, launches) -> shapes.merge(shape.toString(), launches, Long::sum));
        Map<String, Long> programs = new LinkedHashMap<>();
        kernel.variants()
                .forEach(variant -> variant.program().ifPresent(program -> programs.put(program, variant.launches())));

        Map<Integer, ResultFile.Source> sources = new LinkedHashMap<>();
        for (String counter : kernel.counterNames()) {
            if (!kernel.isRatio(counter)) {
                kernel.lines(counter).forEach((line, count) -> sourceOf(line, sources)
                        .lines()
                        .computeIfAbsent(line.number(), number -> new LinkedHashMap<>())
                        .put(counter, count));
            }
        }
        kernel.errors().forEach(error -> sourceOf(error.line(), sources));
        List<Integer> order = List.copyOf(sources.keySet());
        List<ResultFile.Bug> bugs = kernel.errors().stream()
                .map(error -> new ResultFile.Bug(
                        error.what(),
                        order.indexOf(error.line().source()),
                        error.line().number(),
                        error.otherLine().map(SourceLine::number).orElse(null)))
                .toList();
        return new ResultFile.KernelDetail(
                kernel.name(), percentiles, shapes, programs, List.copyOf(sources.values()), bugs);
    }

    private static ResultFile.Source sourceOf(SourceLine line, Map<Integer, ResultFile.Source> sources) {
        return sources.computeIfAbsent(line.source(), id -> new ResultFile.Source(line.program(), new TreeMap<>()));
    }

    private static List<ResultFile.Site> sites(List<Activity> activities) {
        Map<List<Object>, List<Activity>> groups = activities.stream()
                .collect(Collectors.groupingBy(
                        each -> List.of(each.kind(), each.name(), each.callSite()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return groups.values().stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .limit(MOST_SITES)
                .map(group -> {
                    Activity one = group.get(0);
                    Long bytes = one.bytes().isEmpty()
                            ? null
                            : Long.valueOf(group.stream()
                                    .mapToLong(each -> each.bytes().orElseThrow())
                                    .sum());
                    return new ResultFile.Site(
                            label(one.kind()), one.name(), one.callSite().orElse(null), (long) group.size(), bytes);
                })
                .toList();
    }

    private static long earliestTime(Activity activity) {
        long submitted = activity.submitNanos().orElseThrow();
        return activity.isTimed() ? Math.min(submitted, activity.startNanos()) : submitted;
    }

    private static ResultFile.Event event(Activity activity, long origin) {
        List<String> regions = activity.regions();
        return new ResultFile.Event(
                label(activity.kind()),
                activity.name(),
                activity.submitNanos().orElseThrow() - origin,
                activity.isTimed() ? Long.valueOf(activity.startNanos() - origin) : null,
                activity.isTimed() ? Long.valueOf(activity.endNanos() - origin) : null,
                activity.correlationId(),
                activity.threadId(),
                activity.threadName(),
                boxed(activity.launchId()),
                activity.device().map(Device::index).orElse(null),
                activity.queue().isPresent() ? Integer.valueOf(activity.queue().getAsInt()) : null,
                boxed(activity.bytes()),
                regions.isEmpty() ? null : regions,
                activity.callSite().orElse(null));
    }

    private static String label(GpuActivity.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    private static @Nullable Long boxed(OptionalLong value) {
        return value.isPresent() ? value.getAsLong() : null;
    }
}
