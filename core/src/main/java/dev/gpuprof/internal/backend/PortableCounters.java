package dev.gpuprof.internal.backend;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The counters that mean the same on every back end that offers them. */
public final class PortableCounters {
    private static final Set<String> HARDWARE_ONLY =
            Set.of("dram.read.bytes", "dram.write.bytes", "l2.hitRate", "occupancy");

    private static final List<Counter> ALL = List.of(
            count("workItems", "work-items", "Work-items run."),
            count(
                    "instructions",
                    "instructions",
                    "Instructions executed, summed over work-items. Depends on the compiler."),
            count("flops.fp32", "flops", "Single-precision add, subtract, multiply, divide: 1; fused multiply-add: 2."),
            count("flops.fp64", "flops", "Double-precision add, subtract, multiply, divide: 1; fused multiply-add: 2."),
            count("global.load.bytes", "B", "Bytes that the kernel asked to load from global memory."),
            count("global.store.bytes", "B", "Bytes that the kernel asked to store to global memory."),
            count("shared.load.bytes", "B", "Bytes that the kernel asked to load from shared (local) memory."),
            count("shared.store.bytes", "B", "Bytes that the kernel asked to store to shared (local) memory."),
            count("constant.load.bytes", "B", "Bytes that the kernel asked to load from constant memory."),
            count("global.load.requests", "requests", "Global loads by a 32-wide warp."),
            count("global.load.sectors", "sectors", "Distinct 32-byte sectors touched by each warp's load."),
            count("global.store.requests", "requests", "Global stores by a 32-wide warp."),
            count("global.store.sectors", "sectors", "Distinct 32-byte sectors touched by each warp's store."),
            count("shared.bankConflicts", "passes", "Extra passes over 32 four-byte banks, loads and stores together."),
            count("branches.divergent", "branches", "Branches on which a warp split."),
            count("barriers", "barriers", "Barriers passed, once for each work-group."),
            count("atomics", "operations", "Atomic operations."),
            count("dram.read.bytes", "B", "Bytes read from device memory."),
            count("dram.write.bytes", "B", "Bytes written to device memory."),
            sectorsPerRequest("load"),
            sectorsPerRequest("store"),
            new Counter(
                    "arithmeticIntensity",
                    false,
                    "flops/B",
                    "Flops for each byte of global memory asked for.",
                    List.of("flops.fp32", "flops.fp64"),
                    List.of("global.load.bytes", "global.store.bytes")),
            new Counter("l2.hitRate", false, "share", "The share of L2 accesses that hit, from 0 to 1."),
            new Counter("occupancy", false, "share", "Active warps over the most there can be, from 0 to 1."));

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

    /** Where to turn when the back end in use lacks this counter. */
    public static Backend offeredBy(String name) {
        return Backend.ofCounter(name).orElse(HARDWARE_ONLY.contains(name) ? Backend.CUPTI : Backend.SIMULATOR);
    }

    private static Counter count(String name, String unit, String description) {
        return new Counter(name, true, unit, description);
    }

    private static Counter sectorsPerRequest(String access) {
        String prefix = "global." + access;
        return new Counter(
                prefix + ".sectorsPerRequest",
                false,
                "sectors/request",
                "Sectors for each warp's " + access + ": 4 if floats are coalesced, 32 if scattered.",
                List.of(prefix + ".sectors"),
                List.of(prefix + ".requests"));
    }
}
