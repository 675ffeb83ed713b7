package dev.gpuprof.internal.cli.trace;

import dev.gpuprof.internal.results.ResultFile.Event;
import org.jspecify.annotations.Nullable;

/**
 * Something on a track, in nanoseconds since the result's first submission.
 *
 * @param kind an event's kind, or {@link #REGION}
 * @param timed false if it has no duration, and stands where it was submitted
 * @param event absent for a region
 */
public record Span(
        String kind,
        String name,
        long start,
        long end,
        boolean timed,
        @Nullable Event event) {
    public static final String REGION = "region";

    static Span of(Event event) {
        Long start = event.start();
        Long end = event.end();
        return start == null || end == null
                ? new Span(event.kind(), event.name(), event.submit(), event.submit(), false, event)
                : new Span(event.kind(), event.name(), start, Math.max(start, end), true, event);
    }

    public long nanos() {
        return end - start;
    }
}
