package dev.gpuprof.assertj;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.internal.baseline.BaselineUser;
import dev.gpuprof.junit.GpuProfiled;
import dev.gpuprof.testkernels.Cl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@GpuProfiled
class BaselinesTest {
    private final Cl cl = new Cl();
    private final cl_mem data = cl.buffer(4096);
    private final cl_kernel increment = cl.kernel("increment", data);
    private final cl_kernel spin = cl.kernel("spin", data, 1);
    private final GpuRecording gpu;

    @TempDir
    Path folder;

    BaselinesTest(GpuRecording gpu) {
        this.gpu = gpu;
    }

    @BeforeEach
    void useTheFolder() {
        System.setProperty("gpuprof.baselineDir", folder.toString());
    }

    @AfterEach
    void restore() {
        System.clearProperty("gpuprof.baselineDir");
        cl.close();
    }

    private GpuProfile run(int increments, int spins) {
        return gpu.measure(() -> {
            IntStream.range(0, increments).forEach(i -> cl.launch(increment));
            IntStream.range(0, spins).forEach(i -> cl.launch(spin));
            cl.write(data, 100);
        });
    }

    private static void update(GpuProfile profile, String name) {
        System.setProperty("gpuprof.baseline", "update");
        try {
            assertThat(profile).matchesBaseline(name);
        } finally {
            System.clearProperty("gpuprof.baseline");
        }
    }

    private Path file() {
        return folder.resolve("b.opencl.tsv");
    }

    @Test
    void aMissingFileFailsAndOnlyUpdateWritesIt() {
        assertThatThrownBy(() -> assertThat(run(2, 0)).matchesBaseline("b"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(
                        "mvn test -Dgpuprof.baseline=update -Dtest='dev.gpuprof.assertj.BaselinesTest#aMissingFileFailsAndOnlyUpdateWritesIt'");
        assertThat(folder).isEmptyDirectory();

        update(run(2, 0), "b");

        assertThat(run(2, 0)).matchesBaseline("b");
        assertThat(file())
                .content()
                .contains("format\tversion\t1\nkernel:increment\tlaunches\t2\n", "total\tbytesToDevice\t100\n")
                .doesNotContain("Time");
    }

    @Test
    void anyChangeFailsWithATable() {
        update(run(2, 0), "b");

        assertThatThrownBy(() -> assertThat(run(3, 0)).matchesBaseline("b"))
                .hasMessageFindingMatch("kernel:increment +launches +2 +3 +\\+1 \\(\\+50.0%\\)");
        assertThatThrownBy(() -> assertThat(run(1, 0)).matchesBaseline("b"))
                .hasMessageFindingMatch("total +launches +2 +1 +-1");
        assertThatThrownBy(() -> assertThat(run(0, 2)).matchesBaseline("b"))
                .hasMessageFindingMatch(
                        "(?s)kernel:increment .*vanished kernel.*kernel:spin .*new kernel.*gpuprof.baseline=update");
    }

    @Test
    void aTimeIsGatedOnlyWithAToleranceAndAnUpdateKeepsWhatPeopleWrote() throws IOException {
        Files.writeString(
                file(),
                "# top\nformat\tversion\t1\n# why\ntotal\tlaunches\t9\t50%\t# loose\n# gone\nkernel:old\tlaunches\t1\ntotal\tbusyTime\t1\n");
        update(run(4, 0), "b");
        String updated = Files.readString(file());

        assertThat(updated)
                .startsWith("# top\n")
                .contains("# why\ntotal\tlaunches\t4\t50%\t# loose\n", "# gone\n", "\tbusyTime\t")
                .doesNotContain("old");
        Files.writeString(file(), updated.replace("launches\t4\t50%", "launches\t8\t50%") + "total\tkernelTime\t1\n");
        assertThat(run(4, 0)).matchesBaseline("b");
        Files.writeString(file(), updated + "total\tkernelTime\t1\t10%\ntotal\tflops.fp32\t0\t1%\n");
        assertThatThrownBy(() -> assertThat(run(4, 0)).matchesBaseline("b"))
                .hasMessageContainingAll("beyond 10%", "flops.fp32", "Not measured");
    }

    @Test
    void anUpdateLeavesAFileThatItCannotReadAlone() throws IOException {
        Files.writeString(file(), "format\tversion\t1\n<<<<<<< HEAD\n");

        assertThatThrownBy(() -> update(run(1, 0), "b"))
                .hasMessageContaining("b.opencl.tsv:2: there is a merge marker");
        assertThat(file()).hasContent("format\tversion\t1\n<<<<<<< HEAD\n");
    }

    @Test
    void oneNameCannotServeTwoTestsOrTwoProfiles() {
        update(run(1, 0), "b");
        assertThatThrownBy(() -> update(run(2, 0), "b")).hasMessageContaining("two different profiles");

        new BaselineUser("Other#test", "Other", "test").begin();
        assertThatThrownBy(() -> assertThat(run(1, 0)).matchesBaseline("B"))
                .hasMessageContainingAll("Two tests use the baseline \"B\"", "Other#test");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../up", "/etc/x", "a/../../b", "", "a\\..\\b", ".hidden", "a\nb"})
    void aNameThatWouldLeaveTheFolderIsRefused(String name) {
        assertThatThrownBy(() -> update(run(1, 0), name)).hasMessageStartingWith("Bad baseline name");
    }
}
