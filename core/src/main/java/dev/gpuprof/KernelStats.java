package dev.gpuprof;

import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.ProfileText;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The launches of one kernel. Every value that was not measured throws {@link GpuProfilingException}. */
public final class KernelStats {
    final Kernel kernel;

    KernelStats(Kernel kernel) {
        this.kernel = kernel;
    }

    public String name() {
        return kernel.name();
    }

    public long launches() {
        return kernel.launches();
    }

    public Duration totalTime() {
        return kernel.totalTime();
    }

    public Duration minTime() {
        return kernel.percentileTime(0);
    }

    /** Within 1%. */
    public Duration medianTime() {
        return kernel.percentileTime(50);
    }

    /** The time that this percentage of launches, from 0 to 100, did not exceed. Within 1%. */
    public Duration percentileTime(double percent) {
        return kernel.percentileTime(percent);
    }

    public Duration maxTime() {
        return kernel.percentileTime(100);
    }

    /** A count, summed over the launches. */
    public long counter(String name) {
        return kernel.counter(name);
    }

    /** A quotient, formed from sums over the launches. */
    public double ratio(String name) {
        return kernel.ratio(name);
    }

    /** The sizes that it was launched with, the most frequent first. Only the first 64 distinct ones are kept. */
    public List<LaunchShape> shapes() {
        return kernel.shapes().keySet().stream().map(LaunchShape::new).toList();
    }

    /** The same launches, split by the program and build options that the kernel came from. */
    public List<KernelStats> variants() {
        return kernel.variants().stream().map(KernelStats::new).toList();
    }

    /**
     * A hash of the program, with its build options: {@code program 9ae16a3b -DN=4}. Empty if there are several
     * {@link #variants()}, or the back end does not tell programs apart.
     */
    public Optional<String> program() {
        return kernel.program();
    }

    @Override
    public String toString() {
        return ProfileText.table(kernel);
    }
}
