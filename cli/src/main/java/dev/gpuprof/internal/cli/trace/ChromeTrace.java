package dev.gpuprof.internal.cli.trace;

import static java.util.Objects.requireNonNull;

import dev.gpuprof.internal.cli.compare.Entry;
import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.ResultFile.Event;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chrome's trace format, which Perfetto opens: a process for each result, and a thread for each lane of a track. */
public final class ChromeTrace {
    private static final String SUBMISSION = "submission";
    private static final String API_CALL = "api_call";

    private record Place(int tid, Span span) {}

    private final List<Map<String, Object>> entries = new ArrayList<>();
    private int pid;
    private int lastTid;
    private int lastFlow;

    private ChromeTrace() {}

    /** The JSON text. Each result starts at time zero. */
    public static String of(List<ResultFile> results) {
        ChromeTrace trace = new ChromeTrace();
        StringJoiner json = new StringJoiner(",\n", "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", "\n]}\n");
        // One result at a time, since entries take several times the memory of their text.
        for (ResultFile result : results) {
            trace.add(result);
            trace.entries.forEach(entry -> json.add(JsonFile.write(entry)));
            trace.entries.clear();
        }
        return json.toString();
    }

    private void add(ResultFile result) {
        // Perfetto takes a thread whose id equals a process's for that process's main thread, so they share one series.
        pid = ++lastTid;
        String omitted = result.eventsOmitted() == 0
                ? ""
                : " (the first " + result.timeline().size() + " of "
                        + (result.timeline().size() + result.eventsOmitted()) + " events)";
        entry("M", "process_name", pid).put("args", Map.of("name", Entry.idOf(result) + omitted));

        Map<Long, Place> calls = new HashMap<>();
        IdentityHashMap<Event, Place> submissions = new IdentityHashMap<>();
        List<Place> work = new ArrayList<>();
        for (Track track : Track.of(result, submissionsWithoutCalls(result))) {
            for (int lane = 0; lane < track.lanes().size(); lane++) {
                int tid = ++lastTid;
                String name = track.name() + (lane == 0 ? "" : ", lane " + (lane + 1));
                entry("M", "thread_name", tid).put("args", Map.of("name", name));
                for (Span span : track.lanes().get(lane)) {
                    Place place = new Place(tid, span);
                    if (track.type() == Track.Type.QUEUE) {
                        work.add(place);
                    } else if (span.kind().equals(API_CALL)) {
                        calls.put(requireNonNull(span.event()).correlation(), place);
                    } else if (span.kind().equals(SUBMISSION)) {
                        submissions.put(span.event(), place);
                    }
                    slice(place);
                }
            }
        }
        for (Place place : work) {
            Event event = requireNonNull(place.span().event());
            flow(requireNonNull(submissions.getOrDefault(event, calls.get(event.correlation()))), place);
        }
    }

    // API calls are recorded only on request. The moment of submission is always known, and stands in for them.
    private static List<Span> submissionsWithoutCalls(ResultFile result) {
        Set<Long> recorded = result.timeline().stream()
                .filter(event -> event.kind().equals(API_CALL))
                .map(Event::correlation)
                .collect(Collectors.toSet());
        return result.timeline().stream()
                .filter(event -> Track.isOnDevice(event) && !recorded.contains(event.correlation()))
                .map(event ->
                        new Span(SUBMISSION, "submit " + event.name(), event.submit(), event.submit(), false, event))
                .toList();
    }

    private void slice(Place place) {
        Span span = place.span();
        boolean instant = !span.timed() || span.kind().equals("mark");
        Map<String, Object> slice = entry(instant ? "i" : "X", span.name(), place.tid());
        slice.put("cat", span.kind());
        slice.put("ts", micros(span.start()));
        slice.put(instant ? "s" : "dur", instant ? "t" : micros(span.nanos()));
        Event event = span.event();
        if (event == null) {
            return;
        }
        Map<String, @Nullable Object> details = new LinkedHashMap<>();
        details.put("correlation", event.correlation());
        details.put("launch", event.launch());
        details.put("bytes", event.bytes());
        details.put("regions", event.regions());
        details.put("callSite", event.callSite());
        details.put("duration", span.timed() || span.kind().equals(SUBMISSION) ? null : "not measured");
        slice.put("args", details);
    }

    // Each end binds to the slice that starts at its time.
    private void flow(Place from, Place to) {
        // Viewers refuse a flow that runs backwards.
        if (to.span().start() < from.span().start()) {
            return;
        }
        lastFlow++;
        flowEnd("s", from);
        flowEnd("f", to).put("bp", "e");
    }

    private Map<String, Object> flowEnd(String phase, Place place) {
        Map<String, Object> end = entry(phase, "submit", place.tid());
        end.put("cat", "flow");
        end.put("id", lastFlow);
        end.put("ts", micros(place.span().start()));
        return end;
    }

    private Map<String, Object> entry(String phase, String name, int tid) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("ph", phase);
        entry.put("name", name);
        entry.put("pid", pid);
        entry.put("tid", tid);
        entries.add(entry);
        return entry;
    }

    private static BigDecimal micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3);
    }
}
