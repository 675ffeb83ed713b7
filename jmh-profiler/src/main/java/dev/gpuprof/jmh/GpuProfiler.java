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
 * A JMH profiler that reports the kernel time, launches, bytes and counters of each benchmark operation, in rows whose
 * labels start with {@code gpu.}. It also writes a results file for each benchmark.
 *
 * <p>On JMH's command line, pass {@code -prof gpu}; {@code -prof gpu:help} lists the options. From Java, add this
 * class:
 *
 * <pre>{@code
 * Options options = new OptionsBuilder()
 *         .include("SolverBenchmark")
 *         .addProfiler(GpuProfiler.class)
 *         .build();
 * new Runner(options).run();
 * }</pre>
 *
 * <p>Each iteration is recorded as a whole, so hide the work of {@code @Setup} and {@code @TearDown} methods with
 * {@link dev.gpuprof.Gpu#unrecorded()}. The methods of this class are for JMH to call. It is not final only because the
 * class {@code gpu} extends it.
 */
@SuppressWarnings("rawtypes") // JMH's signatures
public class GpuProfiler implements InternalProfiler, ExternalProfiler {
    // JMH makes instances in the host, in each fork and for -lprof, so making one must do nothing.
    private final ProfilerOptions options;
    private final ForkLink forks = new ForkLink();
    private @Nullable Trial trial;

    /** Creates a profiler that records {@linkplain dev.gpuprof.GpuConfig#defaults() the defaults}. */
    public GpuProfiler() {
        options = ProfilerOptions.NONE;
    }

    /**
     * Creates a profiler with the options that follow {@code gpu:} on JMH's command line.
     *
     * @param options pairs of keys and values, such as {@code backend=simulator;counters=flops.fp32}
     * @throws ProfilerException if an option or a {@code gpuprof.*} setting is invalid, or, with the list of options as
     *     its message, if {@code help} is among them
     */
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
