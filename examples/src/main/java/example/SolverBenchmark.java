package example;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuRegion;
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
}
