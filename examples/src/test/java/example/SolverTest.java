package example;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.junit.GpuProfiled;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@GpuProfiled
class SolverTest {
    private final OpenCl cl = new OpenCl();
    private final Solver solver = new Solver(cl, 1024);

    @AfterEach
    void release() {
        cl.close();
    }

    @Test
    void staysOnTheDevice(GpuRecording gpu) {
        GpuProfile profile = gpu.measure(() -> solver.solve(10));

        assertThat(profile).hasNoHostTransfers();
        assertThat(profile).kernel("relax").launches().isEqualTo(10);
        System.out.println(profile);
    }

    @Test
    @Tag("catch")
    void isCaughtCopyingInEachStep(GpuRecording gpu) {
        GpuProfile profile = gpu.measure(() -> solver.solveWatchingProgress(10));

        assertThat(profile).hasNoHostTransfers();
    }

    @Test
    void doesWhatItDidBefore(GpuRecording gpu) {
        solver.solve(2);

        assertThat(solver.temperatures()).startsWith(100, 50, 25, 0);
        assertThat(gpu.profile()).matchesBaseline("solver");
    }
}
