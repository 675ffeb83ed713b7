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
    /** A driver's clock is aligned with the host's only this well, so work can seem to start before its submission. */
    private static final long CLOCK_ERROR_NANOS = 1_000_000;

    static Span of(Event event) {
        Long start = event.start();
        Long end = event.end();
        if (start == null || end == null) {
            return new Span(event.kind(), event.name(), event.submit(), event.submit(), false, event);
        }
        long early = event.submit() - start;
        long shift = early > 0 && early <= CLOCK_ERROR_NANOS ? early : 0;
        return new Span(event.kind(), event.name(), start + shift, Math.max(start, end) + shift, true, event);
    }

    public long nanos() {
        return end - start;
    }
}
