package dev.gpuprof.jmh;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/**
 * Adds kernel times, launches, bytes and counters for each operation to JMH's results, and writes a results file for
 * each benchmark. {@code -prof gpu:help} lists the options. It is not final only because {@code gpu} extends it.
 */
@SuppressWarnings("rawtypes") // JMH's signatures
public class GpuProfiler implements InternalProfiler, ExternalProfiler {
    // JMH makes instances in the host, in each fork and for -lprof, so making one must do nothing.
    private final ProfilerOptions options;
    private final ForkLink forks = new ForkLink();
    private @Nullable Trial trial;

    public GpuProfiler() {
        options = ProfilerOptions.NONE;
    }

    /** @param options such as {@code backend=simulator;counters=flops.fp32} */
    public GpuProfiler(String options) throws ProfilerException {
        this.options = ProfilerOptions.parse(options);
    }

    @Override
    public final String getDescription() {
        return "GPU kernel times, launches, copies and counters (gpuprof)";
    }

    @Override
    public final void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        if (trial == null || !trial.isOf(benchmark)) {
            trial = new Trial(options, benchmark);
        }
        trial.beginIteration();
    }

    @Override
    public final Collection<? extends Result> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return requireNonNull(trial).endIteration(iteration, result);
    }

    @Override
    public final Collection<String> addJVMInvokeOptions(BenchmarkParams benchmark) {
        return MsptiPreload.commandPrefix(options.backend(), benchmark.getJvmArgs());
    }

    @Override
    public final Collection<String> addJVMOptions(BenchmarkParams benchmark) {
        return forks.jvmOptions(benchmark);
    }

    @Override
    public final void beforeTrial(BenchmarkParams benchmark) {
        forks.beforeFork(benchmark);
    }

    @Override
    public final Collection<? extends Result> afterTrial(BenchmarkResult result, long pid, File out, File err) {
        forks.afterFork(result.getParams());
        return List.of();
    }

    @Override
    public final boolean allowPrintOut() {
        return true;
    }

    @Override
    public final boolean allowPrintErr() {
        return true;
    }
}
