package dev.gpuprof.internal.backend;

import java.util.List;
import java.util.stream.Stream;

/** Describes a counter. A quotient with a numerator is formed here, from those counts; others come from a back end. */
public record Counter(
        String name,
        boolean addsUp,
        String unit,
        String description,
        List<String> numerator,
        List<String> denominator) {

    public Counter(String name, boolean addsUp, String unit, String description) {
        this(name, addsUp, unit, description, List.of(), List.of());
    }

    public boolean isDerived() {
        return !numerator.isEmpty();
    }

    /** What a back end must collect for it. */
    public List<String> inputs() {
        return isDerived()
                ? Stream.concat(numerator.stream(), denominator.stream()).toList()
                : List.of(name);
    }
}
