package dev.gpuprof.internal.backend;

import static dev.gpuprof.internal.backend.Counter.Trait.COMPILER_DEPENDENT;
import static dev.gpuprof.internal.backend.Counter.Trait.HARDWARE_ONLY;
import static dev.gpuprof.internal.backend.Counter.Trait.HEADLINE;
import static dev.gpuprof.internal.backend.Counter.Trait.HIGHER_IS_BETTER;

import dev.gpuprof.internal.settings.Backend;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The counters that mean the same on every back end that offers them. All that Java knows of each stands here. */
public final class PortableCounters {
    public static final String WORK_ITEMS = "workItems";

    private static final List<Counter> ALL = List.of(
            count(WORK_ITEMS, "work-items", "Work-items run."),
            count(
                    "instructions",
                    "instructions",
                    "Instructions executed, summed over work-items. Depends on the compiler. "
                            + "On the simulator they are the model's, not a GPU's.",
                    COMPILER_DEPENDENT),
            count(
                    "flops.fp32",
                    "flops",
                    "Single-precision add, subtract, multiply, divide: 1; fused multiply-add: 2.",
                    HEADLINE),
            count("flops.fp64", "flops", "Double-precision add, subtract, multiply, divide: 1; fused multiply-add: 2."),
            count("global.load.bytes", "B", "Bytes that the kernel asked to load from global memory.", HEADLINE),
            count("global.store.bytes", "B", "Bytes that the kernel asked to store to global memory.", HEADLINE),
            count("shared.load.bytes", "B", "Bytes that the kernel asked to load from shared (local) memory."),
            count("shared.store.bytes", "B", "Bytes that the kernel asked to store to shared (local) memory."),
            count("constant.load.bytes", "B", "Bytes that the kernel asked to load from constant memory."),
            count("global.load.requests", "requests", "Global loads by a 32-wide warp."),
            count("global.load.sectors", "sectors", "Distinct 32-byte sectors touched by each warp's load."),
            count("global.store.requests", "requests", "Global stores by a 32-wide warp."),
            count("global.store.sectors", "sectors", "Distinct 32-byte sectors touched by each warp's store."),
            count(
                    "shared.bankConflicts",
                    "passes",
                    "Extra passes over 32 four-byte banks, loads and stores together.",
                    HEADLINE),
            count(
                    "branches.divergent",
                    "branches",
                    "Branches on which a warp split. On the simulator they are the model's, not a GPU's, "
                            + "whose compiler may turn a short if into predicated instructions."),
            count("barriers", "barriers", "Barriers passed, once for each work-group."),
            count("atomics", "operations", "Atomic operations."),
            count("dram.read.bytes", "B", "Bytes read from device memory.", HARDWARE_ONLY),
            count("dram.write.bytes", "B", "Bytes written to device memory.", HARDWARE_ONLY),
            sectorsPerRequest("load"),
            sectorsPerRequest("store"),
            new Counter(
                    "arithmeticIntensity",
                    false,
                    "flops/B",
                    "Flops for each byte of global memory asked for.",
                    Set.of(HIGHER_IS_BETTER),
                    List.of("flops.fp32", "flops.fp64"),
                    List.of("global.load.bytes", "global.store.bytes")),
            new Counter(
                    "l2.hitRate",
                    false,
                    "share",
                    "The share of L2 accesses that hit, from 0 to 1.",
                    HARDWARE_ONLY,
                    HIGHER_IS_BETTER),
            new Counter(
                    "occupancy",
                    false,
                    "share",
                    "Active warps over the most there can be, from 0 to 1.",
                    HARDWARE_ONLY,
                    HIGHER_IS_BETTER));

    private PortableCounters() {}

    public static List<Counter> all() {
        return ALL;
    }

    public static List<String> names() {
        return ALL.stream().map(Counter::name).toList();
    }

    public static Optional<Counter> find(String name) {
        return ALL.stream().filter(counter -> counter.name().equals(name)).findFirst();
    }

    public static List<String> inputsOf(String name) {
        return find(name).map(Counter::inputs).orElse(List.of(name));
    }

    /** The counts whose source lines stand for this counter: a quotient's numerator, or else itself. */
    public static List<String> countedByLine(String name) {
        return find(name).filter(Counter::isDerived).map(Counter::numerator).orElse(List.of(name));
    }

    /** Whether the name is a portable counter's, or has a vendor's prefix. */
    public static boolean isCounterName(String name) {
        return find(name).isPresent() || Backend.ofCounter(name).isPresent();
    }

    /** False for a name that is not portable. */
    public static boolean has(String name, Counter.Trait trait) {
        return find(name).filter(counter -> counter.is(trait)).isPresent();
    }

    public static List<String> namesWith(Counter.Trait trait) {
        return ALL.stream()
                .filter(counter -> counter.is(trait))
                .map(Counter::name)
                .toList();
    }

    /** Where to turn when the back end in use lacks this counter. Those back ends have not been probed. */
    public static List<Backend> offeredBy(String name) {
        return Backend.ofCounter(name)
                .map(List::of)
                .orElse(has(name, HARDWARE_ONLY) ? List.of(Backend.CUPTI) : Backend.simulators());
    }

    private static Counter count(String name, String unit, String description, Counter.Trait... traits) {
        return new Counter(name, true, unit, description, traits);
    }

    private static Counter sectorsPerRequest(String access) {
        String prefix = "global." + access;
        return new Counter(
                prefix + ".sectorsPerRequest",
                false,
                "sectors/request",
                "Sectors for each warp's " + access + ": 4 if floats are coalesced, 32 if scattered.",
                Set.of(),
                List.of(prefix + ".sectors"),
                List.of(prefix + ".requests"));
    }
}
