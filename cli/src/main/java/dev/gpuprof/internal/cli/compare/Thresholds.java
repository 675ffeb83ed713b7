package dev.gpuprof.internal.cli.compare;

import org.jspecify.annotations.Nullable;

/**
 * In percent; absent means shown, but not gated.
 *
 * @param counters for hardware counters and {@code instructions}
 */
public record Thresholds(@Nullable Double time, @Nullable Double counters) {
    public static final Thresholds NONE = new Thresholds(null, null);
}
