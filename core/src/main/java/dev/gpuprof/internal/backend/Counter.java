package dev.gpuprof.internal.backend;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Describes a counter. A quotient with a numerator is formed here, from those counts; others come from a back end. */
public record Counter(
        String name,
        boolean addsUp,
        String unit,
        String description,
        Set<Trait> traits,
        List<String> numerator,
        List<String> denominator) {

    /** What sets a counter apart from most. */
    public enum Trait {
        /** No simulator offers it. */
        HARDWARE_ONLY,
        /** It repeats exactly only with one version of the compiler. */
        COMPILER_DEPENDENT,
        HIGHER_IS_BETTER,
        /** A simulated profile's table shows it unasked. */
        HEADLINE
    }

    public Counter(String name, boolean addsUp, String unit, String description, Trait... traits) {
        this(name, addsUp, unit, description, Set.of(traits), List.of(), List.of());
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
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

    /** Its unit in results files and JMH's rows, where a count of anything but bytes has "#". */
    public String metricUnit() {
        return addsUp && !unit.equals("B") ? "#" : unit;
    }
}
