package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.backend.Backend;
import dev.gpuprof.internal.results.Metric;
import java.util.Set;

/** Which way a metric gets better. */
public enum Direction {
    LOWER_IS_BETTER,
    HIGHER_IS_BETTER,
    /** A vendor's own counter: any change counts against it. */
    UNKNOWN;

    private static final Set<String> HIGHER = Set.of("arithmeticIntensity", "l2.hitRate", "occupancy");

    public static Direction of(Metric metric) {
        if (Backend.ofCounter(metric.name()).isPresent()) {
            return UNKNOWN;
        }
        return HIGHER.contains(metric.name()) ? HIGHER_IS_BETTER : LOWER_IS_BETTER;
    }

    boolean isWorse(double before, double after) {
        return this == UNKNOWN || (this == LOWER_IS_BETTER) == (after > before);
    }
}
