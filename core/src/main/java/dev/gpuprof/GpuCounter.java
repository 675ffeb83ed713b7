package dev.gpuprof;

import dev.gpuprof.internal.backend.Counter;
import org.jspecify.annotations.Nullable;

/** Describes a counter that a device offers. */
public final class GpuCounter {
    /** How a counter is read. */
    public enum Kind {
        /** Adds up over launches: read it with {@code counter}. */
        COUNT,
        /** A rate, share or other quotient: read it with {@code ratio}. */
        RATIO
    }

    private final Counter counter;

    GpuCounter(Counter counter) {
        this.counter = counter;
    }

    public String name() {
        return counter.name();
    }

    public String description() {
        return counter.description();
    }

    public String unit() {
        return counter.unit();
    }

    public Kind kind() {
        return counter.addsUp() ? Kind.COUNT : Kind.RATIO;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuCounter that && counter.equals(that.counter);
    }

    @Override
    public int hashCode() {
        return counter.hashCode();
    }

    @Override
    public String toString() {
        return name() + " (" + unit() + "): " + description();
    }
}
