package dev.gpuprof;

import static java.util.Objects.requireNonNull;

import dev.gpuprof.internal.config.Spec;
import dev.gpuprof.internal.config.Validation;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a recording records. Each method returns a new config and leaves this one usable. None checks its values:
 * {@link #validate()} does, all at once.
 */
public final class GpuConfig {
    private static final GpuConfig DEFAULTS = new GpuConfig(Spec.DEFAULTS);

    final Spec spec;

    private GpuConfig(Spec spec) {
        this.spec = spec;
    }

    /** Every domain but {@code API} and {@code MARKER}, with no filter and no hardware counter. */
    public static GpuConfig defaults() {
        return DEFAULTS;
    }

    /** Also collects these counters: portable names, or a vendor's with its prefix. */
    public GpuConfig plusCounters(String... names) {
        return change(draft -> draft.counters.addAll(List.of(names)));
    }

    /** Records only these domains. */
    public GpuConfig withDomains(GpuDomain... domains) {
        return change(draft -> draft.domains.clear()).plusDomains(domains);
    }

    /** Also records these domains. */
    public GpuConfig plusDomains(GpuDomain... domains) {
        return change(draft -> draft.domains.addAll(List.of(domains)));
    }

    /** Switches {@link GpuDomain#API} on, for these functions only. It narrows API listeners too. */
    public GpuConfig withApiFunctions(String... functions) {
        return change(draft -> draft.apiFunctions = List.of(functions)).plusDomains(GpuDomain.API);
    }

    /** Records only launches of kernels whose whole name matches. */
    public GpuConfig withKernelFilter(String regex) {
        return change(draft -> draft.kernelFilter = requireNonNull(regex));
    }

    /** Records only these of the launches that pass the name and device filters: counted from 1, both included. */
    public GpuConfig withLaunchRange(long first, long last) {
        return change(draft -> {
            draft.firstLaunch = first;
            draft.lastLaunch = last;
        });
    }

    /** Records only the launches with these {@linkplain GpuActivity#launchId() ids}. */
    public GpuConfig withLaunchIds(long... ids) {
        return change(draft -> draft.launchIds = Arrays.stream(ids).boxed().toList());
    }

    /** Records only this device of {@link Gpu#devices()}. */
    public GpuConfig withDevice(int index) {
        return change(draft -> draft.device = index);
    }

    /** How much may wait to be drained before records are lost: 168 bytes each, 32 MiB by default. */
    public GpuConfig withBufferSize(long bytes) {
        return change(draft -> draft.bufferSize = bytes);
    }

    /** How long a record waits, at most, to be drained while nobody reads: 10 ms by default. */
    public GpuConfig withFlushPeriod(Duration period) {
        return change(draft -> draft.flushPeriod = requireNonNull(period));
    }

    /** How many activities {@link GpuProfile#activities()} keeps: 100,000 by default. Totals have no limit. */
    public GpuConfig withActivityLimit(int limit) {
        return change(draft -> draft.activityLimit = limit);
    }

    /** How long a read waits for work that makes no progress. The default is {@code gpuprof.timeout}. */
    public GpuConfig withTimeout(Duration timeout) {
        return change(draft -> draft.timeout = requireNonNull(timeout));
    }

    /** Everything that is wrong with this config on this machine. It starts no recording. */
    public List<GpuProblem> validate() {
        return Validation.of(spec).findings().stream()
                .map(finding -> new GpuProblem(finding.isError(), finding.message()))
                .toList();
    }

    private GpuConfig change(Consumer<Spec.Draft> change) {
        return new GpuConfig(spec.with(change));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuConfig that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return spec.hashCode();
    }

    @Override
    public String toString() {
        return spec.toString().replaceFirst("^Spec", "GpuConfig");
    }
}
