package dev.gpuprof.internal.backend;

import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** In the order of BackendId in backend.h. All else about a back end comes from its probe. */
public enum Backend {
    OPENCL,
    SIMULATOR,
    CUPTI,
    ROCPROFILER,
    MSPTI;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The back ends that a value of gpuprof.backend stands for. */
    public static Set<Backend> chosenBy(String setting) {
        return setting.equals("auto")
                ? EnumSet.complementOf(EnumSet.of(SIMULATOR))
                : EnumSet.of(valueOf(setting.toUpperCase(Locale.ROOT)));
    }

    public static int mask(Collection<Backend> backends) {
        return backends.stream().mapToInt(backend -> 1 << backend.ordinal()).reduce(0, (a, b) -> a | b);
    }

    /** The back end that a counter name such as cupti:sm__cycles_elapsed.max belongs to. */
    public static Optional<Backend> ofCounter(String name) {
        return Stream.of(CUPTI, ROCPROFILER)
                .filter(backend -> name.startsWith(backend.label() + ":"))
                .findFirst();
    }
}
