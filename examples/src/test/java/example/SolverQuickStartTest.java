package example;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;

import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.junit.GpuProfiled;
import org.junit.jupiter.api.Test;

@GpuProfiled
class SolverQuickStartTest {
    @Test
    void copiesNothingWhileItSolves(GpuRecording gpu) {
        try (OpenCl cl = new OpenCl()) {
            Solver solver = new Solver(cl, 1024);

            GpuProfile profile = gpu.measure(() -> solver.solve(10));

            assertThat(profile).hasNoHostTransfers();
            assertThat(profile).kernel("relax").launches().isEqualTo(10);
        }
    }
}
