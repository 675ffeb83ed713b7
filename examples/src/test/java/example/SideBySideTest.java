package example;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import dev.gpuprof.GpuComparison;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.junit.GpuProfiled;
import org.junit.jupiter.api.Test;

@GpuProfiled(backends = "opencl")
class SideBySideTest {
    @Test
    void halfTheStepsAreFaster(GpuRecording gpu) {
        try (OpenCl cl = new OpenCl()) {
            Solver solver = new Solver(cl, 1 << 18);

            GpuComparison comparison = gpu.compare(() -> solver.solve(8), () -> solver.solve(4));

            assertThat(comparison).isFasterByAtLeast(withPercentage(10));
            System.out.println("4 steps against 8: " + comparison);
        }
    }
}
