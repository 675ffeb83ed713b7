package dev.gpuprof.assertj;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.junit.GpuProfiled;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fixtures are files that gpuprof 0.1.0 wrote for two launches, one upload and one released buffer. */
@GpuProfiled
class ReleasedBaselinesTest {
    private static final Path FIXTURES = Path.of("src/test/resources/baselines-0.1.0");

    @TempDir
    Path folder;

    @AfterEach
    void restore() {
        System.clearProperty("gpuprof.baselineDir");
        System.clearProperty("gpuprof.baseline");
    }

    @Test
    void onADevice(GpuRecording gpu) throws IOException {
        Path updated = gatesVersion1UntilUpdated(gpu, "released.opencl.tsv");

        assertThat(updated)
                .content()
                .contains("# The header may grow.\ntotal\tbytesToDevice\t100\t10%\t# see the wiki\n");
    }

    @Test
    @Tag("simulator")
    void onTheSimulator(GpuRecording gpu) throws IOException {
        Needs.oclgrind();

        Path updated = gatesVersion1UntilUpdated(gpu, "released.simulator.tsv");

        assertThat(updated).content().contains("kernel:increment\tglobal.store.bytes\t" + 2 * 64 * 4 + "\n");
    }

    private Path gatesVersion1UntilUpdated(GpuRecording gpu, String fixture) throws IOException {
        Path file = Files.copy(FIXTURES.resolve(fixture), folder.resolve(fixture));
        System.setProperty("gpuprof.baselineDir", folder.toString());
        GpuProfile same = run(gpu, 2, 1, false);
        GpuProfile splitAndLeaking = run(gpu, 2, 4, true);

        assertThat(same).matchesBaseline("released");
        assertThat(splitAndLeaking).matchesBaseline("released");
        assertThatThrownBy(() -> assertThat(run(gpu, 3, 1, false)).matchesBaseline("released"))
                .hasMessageFindingMatch("total +launches +2 +3");
        assertThat(file).hasSameBinaryContentAs(FIXTURES.resolve(fixture));

        System.setProperty("gpuprof.baseline", "update");
        assertThat(same).matchesBaseline("released");
        System.clearProperty("gpuprof.baseline");

        assertThat(file).content().contains("format\tversion\t2\n", "kernel:increment\tworkItems\t128\n");
        assertThat(same).matchesBaseline("released");
        assertThatThrownBy(() -> assertThat(splitAndLeaking).matchesBaseline("released"))
                .hasMessageFindingMatch("(?s)copiesToDevice +1 +4 .*leakedBytes +0 +512 ");
        return file;
    }

    private static GpuProfile run(GpuRecording gpu, int launches, int uploads, boolean leaks) {
        try (Cl cl = new Cl()) {
            cl_mem data = cl.buffer(4096);
            cl_kernel increment = cl.kernel("increment", data);
            return gpu.measure(() -> {
                IntStream.range(0, launches).forEach(i -> cl.launch(increment));
                IntStream.range(0, uploads).forEach(i -> cl.write(data, 100 / uploads));
                cl_mem scratch = CL.clCreateBuffer(cl.context, 0, 512, null, null);
                if (!leaks) {
                    CL.clReleaseMemObject(scratch);
                }
            });
        }
    }
}
