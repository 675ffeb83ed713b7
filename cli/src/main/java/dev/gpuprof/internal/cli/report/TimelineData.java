package dev.gpuprof.internal.cli.report;

import dev.gpuprof.internal.cli.trace.Span;
import dev.gpuprof.internal.cli.trace.Track;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.ResultFile.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A result's timeline as the page draws it.
 *
 * @param events how many the result holds
 * @param omitted how many more happened after those
 * @param thinned whether neighbours were joined, to keep the page small
 */
record TimelineData(List<Row> rows, int events, long omitted, boolean thinned) {
    record Row(String name, List<List<Bar>> lanes) {}

    /**
     * @param nanos absent if not measured
     * @param joined how many spans it stands for, if more than one; its kind and name are then the longest one's
     */
    record Bar(
            String kind,
            String name,
            long start,
            @Nullable Long nanos,
            @Nullable Integer joined,
            @Nullable Long bytes,
            @Nullable String callSite) {}

    /** @param mostBars each lane may add one to it */
    static TimelineData of(ResultFile result, int mostBars) {
        List<Track> tracks = Track.of(result);
        int spans = tracks.stream()
                .flatMap(track -> track.lanes().stream())
                .mapToInt(List::size)
                .sum();
        double share = Math.min(1, (double) mostBars / spans);
        List<Row> rows = tracks.stream()
                .map(track -> new Row(
                        track.name(),
                        track.lanes().stream()
                                .map(lane -> thin(lane, (int) Math.ceil(lane.size() * share)))
                                .toList()))
                .toList();
        return new TimelineData(rows, result.timeline().size(), result.eventsOmitted(), spans > mostBars);
    }

    // Joins what lies closest together, so that long pauses and long spans stay visible.
    private static List<Bar> thin(List<Span> lane, int bars) {
        long[] reach = new long[lane.size()];
        Arrays.setAll(
                reach,
                i -> i + 1 == reach.length
                        ? Long.MAX_VALUE
                        : lane.get(i + 1).end() - lane.get(i).start());
        long[] sorted = reach.clone();
        Arrays.sort(sorted);
        long longestJoined = bars >= sorted.length ? Long.MIN_VALUE : sorted[sorted.length - bars - 1];
        List<Bar> thinned = new ArrayList<>();
        int first = 0;
        for (int last = 0; last < reach.length; last++) {
            if (reach[last] > longestJoined) {
                thinned.add(bar(lane.subList(first, last + 1)));
                first = last + 1;
            }
        }
        return thinned;
    }

    private static Bar bar(List<Span> spans) {
        Span span = Collections.max(spans, Comparator.comparingLong(Span::nanos));
        long start = spans.get(0).start();
        Long nanos = span.timed() ? Long.valueOf(spans.get(spans.size() - 1).end() - start) : null;
        Event event = spans.size() == 1 ? span.event() : null;
        return new Bar(
                span.kind(),
                span.name(),
                start,
                nanos,
                spans.size() == 1 ? null : spans.size(),
                event == null ? null : event.bytes(),
                event == null ? null : event.callSite());
    }
}
