package example;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;

import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.junit.GpuProfiled;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Run with -Dgpuprof.backend=simulator. */
@GpuProfiled(backends = "simulator", counters = "shared.bankConflicts")
class TransposeTest {
    private final OpenCl cl = new OpenCl();

    @AfterEach
    void release() {
        cl.close();
    }

    @Test
    @GpuProfiled(counters = "global.store.sectorsPerRequest")
    void hasNoBankConflicts(GpuRecording gpu) {
        GpuProfile profile = gpu.measure(new Transposer(cl, 64, true)::run);

        assertThat(profile).kernel("transpose").counter("shared.bankConflicts").isZero();
        assertThat(profile)
                .kernel("transpose")
                .ratio("global.store.sectorsPerRequest")
                .isEqualTo(4);
        System.out.println(profile);
    }

    @Test
    @Tag("catch")
    void isCaughtWithoutPadding(GpuRecording gpu) {
        GpuProfile profile = gpu.measure(new Transposer(cl, 64, false)::run);

        assertThat(profile).kernel("transpose").counter("shared.bankConflicts").isZero();
    }
}
