package dev.gpuprof;

import dev.gpuprof.internal.backend.Counter;
import org.jspecify.annotations.Nullable;

/**
 * Describes a counter, which is a number that the hardware or the simulator collects while a kernel runs.
 * {@link GpuDevice#counters()} returns those that a device offers, each with its definition and unit. Ask for counters
 * with {@link GpuConfig#plusCounters}.
 *
 * <p>The names below mean the same on every back end that offers them. These are <b>counts</b>, which
 * {@link KernelStats#counter(String)} reads:
 *
 * <ul>
 *   <li>{@code workItems} and {@code instructions} count the work-items (threads) and what they executed.
 *   <li>{@code flops.fp32} and {@code flops.fp64} count floating-point operations.
 *   <li>{@code global.load.bytes}, {@code global.store.bytes}, {@code shared.load.bytes}, {@code shared.store.bytes}
 *       and {@code constant.load.bytes} count the bytes that the kernel asked for.
 *   <li>{@code global.load.requests} and {@code global.store.requests} count the accesses by a warp, and
 *       {@code global.load.sectors} and {@code global.store.sectors} count the 32-byte sectors that they touched.
 *   <li>{@code shared.bankConflicts}, {@code branches.divergent}, {@code barriers} and {@code atomics} count events
 *       that make threads wait for each other.
 *   <li>{@code dram.read.bytes} and {@code dram.write.bytes} count the traffic to device memory, on hardware only.
 * </ul>
 *
 * <p>On the simulator, {@code instructions} and {@code branches.divergent} are those of its model, not a GPU's. A GPU's
 * compiler may turn a short {@code if} into predicated instructions, which do not branch.
 *
 * <p>These are <b>ratios</b>, which {@link KernelStats#ratio(String)} reads:
 *
 * <ul>
 *   <li>{@code global.load.sectorsPerRequest} and {@code global.store.sectorsPerRequest} are 4 for coalesced floats and
 *       32 for scattered ones.
 *   <li>{@code arithmeticIntensity} is the number of floating-point operations for each byte of global memory.
 *   <li>{@code l2.hitRate} and {@code occupancy} are shares from 0 to 1, on hardware only.
 * </ul>
 *
 * <p>A vendor's own counter is named with the prefix of its back end, as in {@code cupti:smsp__inst_executed.sum} or
 * {@code rocprofiler:SQ_WAVES}.
 */
public final class GpuCounter {
    /** Says which method reads a counter. */
    public enum Kind {
        /** The values of several launches add up. Read it with {@link KernelStats#counter(String)}. */
        COUNT,
        /** The value is a rate, a share or another quotient. Read it with {@link KernelStats#ratio(String)}. */
        RATIO
    }

    private final Counter counter;

    GpuCounter(Counter counter) {
        this.counter = counter;
    }

    /** Returns the name by which the counter is asked for and read, such as {@code flops.fp32}. */
    public String name() {
        return counter.name();
    }

    /** Returns a short definition of what is counted. */
    public String description() {
        return counter.description();
    }

    /** Returns the unit of the value, such as {@code B} or {@code sectors/request}. */
    public String unit() {
        return counter.unit();
    }

    /** Returns whether the counter is a count or a ratio. */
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
