package dev.gpuprof.internal.results;

import dev.gpuprof.internal.backend.Backend;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One test's or benchmark's results, exactly as in its JSON file. docs/file-formats.md describes each member. The
 * constructors refuse a file that lacks one, since a missing number must not read as zero.
 */
public record ResultFile(
        String format,
        Integer version,
        String kind,
        String id,
        String name,
        String outcome,
        @Nullable String failure,
        Run run,
        String backend,
        List<UsedDevice> devices,
        List<Metric> metrics,
        Map<String, String> notMeasured,
        List<KernelDetail> kernels,
        List<Site> sites,
        List<Event> timeline,
        Long eventsOmitted) {

    public static final String FORMAT = "gpuprof-results";
    public static final int VERSION = 1;

    public ResultFile {
        require(kind, "kind");
        require(id, "id");
        require(name, "name");
        require(outcome, "outcome");
        require(run, "run");
        require(backend, "backend");
        require(notMeasured, "notMeasured");
        require(eventsOmitted, "eventsOmitted");
        devices = list(devices, "devices");
        metrics = list(metrics, "metrics");
        kernels = list(kernels, "kernels");
        sites = list(sites, "sites");
        timeline = list(timeline, "timeline");
    }

    public boolean isSimulated() {
        return backend.equals(Backend.SIMULATOR.label());
    }

    /** The same result with other numbers. */
    public ResultFile withMetrics(List<Metric> others, Map<String, String> reasons) {
        return new ResultFile(
                format,
                version,
                kind,
                id,
                name,
                outcome,
                failure,
                run,
                backend,
                devices,
                others,
                reasons,
                kernels,
                sites,
                timeline,
                eventsOmitted);
    }

    /**
     * Tells a file of this build from one left by an earlier build.
     *
     * @param started when the build began, in ISO 8601
     * @param origin a hash of the machine and folder, so that CI shards differ
     */
    public record Run(String started, String written, String origin) {
        public Run {
            Instant.parse(require(started, "run.started"));
            Instant.parse(require(written, "run.written"));
            require(origin, "run.origin");
        }
    }

    public record UsedDevice(Integer index, String name, String backend) {
        public UsedDevice {
            require(index, "index");
            require(name, "name");
            require(backend, "backend");
        }
    }

    /** @param percentileNanos by percentile, from "0" to "100"; absent without times */
    public record KernelDetail(
            String name,
            @Nullable Map<String, Long> percentileNanos,
            Map<String, Long> shapes,
            Map<String, Long> programs,
            List<Source> sources,
            List<Bug> errors) {
        public KernelDetail {
            require(name, "name");
            require(shapes, "shapes");
            require(programs, "programs");
            sources = list(sources, "a kernel's sources");
            errors = list(errors, "a kernel's errors");
        }
    }

    /** @param lines counts by line number and counter name; line 0 has what the compiler gave no line */
    public record Source(String text, Map<Integer, Map<String, Long>> lines) {
        public Source {
            require(text, "text");
            require(lines, "lines");
        }
    }

    /** @param source an index into the kernel's sources */
    public record Bug(
            String what,
            Integer source,
            Integer line,
            @Nullable Integer otherLine) {
        public Bug {
            require(what, "what");
            require(source, "source");
            require(line, "line");
        }
    }

    /** The activities of one kind and name that one line of Java submitted. */
    public record Site(
            String kind,
            String name,
            @Nullable String callSite,
            Long count,
            @Nullable Long bytes) {
        public Site {
            require(kind, "kind");
            require(name, "name");
            require(count, "count");
        }
    }

    /** Times are nanoseconds since the first submission. */
    public record Event(
            String kind,
            String name,
            Long submit,
            @Nullable Long start,
            @Nullable Long end,
            Long correlation,
            Long thread,
            String threadName,
            @Nullable Long launch,
            @Nullable Integer device,
            @Nullable Integer queue,
            @Nullable Long bytes,
            @Nullable List<String> regions,
            @Nullable String callSite) {
        public Event {
            require(kind, "kind");
            require(name, "name");
            require(submit, "submit");
            require(correlation, "correlation");
            require(thread, "thread");
            require(threadName, "threadName");
        }
    }

    static <T> T require(@Nullable T value, String member) {
        if (value == null) {
            throw new IllegalArgumentException(member + " is missing or unknown");
        }
        return value;
    }

    static <T> List<T> list(@Nullable List<T> values, String member) {
        require(values, member).forEach(value -> require(value, "an entry of " + member));
        return List.copyOf(require(values, member));
    }
}
