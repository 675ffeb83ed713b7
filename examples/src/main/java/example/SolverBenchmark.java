package example;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuRegion;
import dev.gpuprof.jmh.GpuProfiler;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;

@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class SolverBenchmark {
    @Param("65536")
    int n;

    private OpenCl cl;
    private Solver solver;

    @Setup
    public void upload() {
        try (GpuRegion fixture = Gpu.unrecorded()) {
            cl = new OpenCl();
            solver = new Solver(cl, n);
        }
    }

    @TearDown
    public void release() {
        cl.close();
    }

    @Benchmark
    public float[] threeSteps() {
        solver.solve(3);
        return solver.temperatures();
    }

    /** Does the same as {@code java -jar benchmarks.jar -prof gpu}, for running from an IDE. */
    public static void main(String[] arguments) throws RunnerException {
        Options options = new OptionsBuilder()
                .include("SolverBenchmark")
                .addProfiler(GpuProfiler.class)
                .build();
        new Runner(options).run();
    }
}
