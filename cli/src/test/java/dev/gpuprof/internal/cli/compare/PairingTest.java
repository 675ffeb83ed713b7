package dev.gpuprof.internal.cli.compare;

import static dev.gpuprof.internal.cli.Samples.benchmark;
import static dev.gpuprof.internal.cli.Samples.launches;
import static dev.gpuprof.internal.cli.Samples.result;
import static dev.gpuprof.internal.cli.Samples.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which result is compared with which. */
class PairingTest extends Comparing {
    private static final String A = result("T#a", launches(1));

    private Path cases(long... launches) throws IOException {
        return folder(IntStream.range(0, launches.length)
                .mapToObj(i -> with("'unstableId':true", result("T#m #" + (i + 1), launches(launches[i]))))
                .toArray(String[]::new));
    }

    @Test
    void casesWithoutIdsAreNeverPairedInSilence() throws IOException {
        assertThat(compare(0, cases(10, 100), cases(100, 10))).contains("paired by equal counts");
        assertThat(compare(0, cases(10, 100), cases(10, 500, 100))).contains("paired by equal counts", "1 new");
        assertThat(compare(1, cases(1, 1), cases(50, 1, 1), "--strict")).contains("may be an old case that changed");
        assertThat(compare(1, cases(10, 100), cases(10, 101))).contains("paired by position", "REGRESSED T#m #2");
        assertThat(compare(1, cases(10, 100), cases(5, 50, 500))).contains("cannot pair 2 results with 3");
        assertThat(compare(1, cases(10, 10), cases(10))).contains("VANISHED");
    }

    @Test
    void aRenamedTestIsNotedOnlyIfItsCountsAreEqualAndItsOldSelfIsGone() throws IOException {
        String old = result("T#old", launches(7), kernel("k", 7));
        String renamed = old.replace("T#old", "U#fresh");

        assertThat(compare(0, folder(old), folder(renamed))).contains("renamed from T#old");
        compare(1, folder(A, old), folder(A, renamed.replace("7", "8")));
        compare(1, folder(A, old), folder(A, renamed.replace("kernel:k", "kernel:j")));
        compare(1, folder(A, old), folder(A, renamed, ended("skipped", "No.", result("T#old"))));
        compare(1, folder(old, old.replace("T#old", "T#twin")), folder(renamed));
    }

    @Test
    void aCaseWhoseArgumentsChangedFailsAndShowsWhatItsSuccessorDoes() throws IOException {
        assertThat(compare(1, folder(A, result("T#m[10]", launches(10))), folder(A, result("T#m[100]", launches(100)))))
                .contains("VANISHED T#m[10]", "REGRESSED T#m[100] launches 10 100", "against T#m[10]");
    }

    private static String in(String module, int execution, long launches) {
        return inRun("'module':'" + module + "','execution':" + execution, result("T#a", launches(launches)));
    }

    @Test
    void modulesAndExecutionsAreKeptApart() throws IOException {
        Path modules = folder(in("x", 1, 10), in("y", 1, 7));
        Path executions = folder(in(".", 1, 10), in(".", 2, 7));

        assertThat(compare(1, modules, folder(in("x", 1, 7), in("y", 1, 10)))).contains("REGRESSED T#a (module y)");
        assertThat(compare(1, modules, folder(in("y", 1, 7)))).contains("VANISHED T#a (module x)");
        compare(0, folder(in("base", 1, 7)), folder(in("head", 1, 7)));
        assertThat(compare(1, executions, folder(in(".", 1, 10), in(".", 2, 9))))
                .contains("REGRESSED T#a (execution 2)");
        compare(1, executions, folder(in(".", 1, 7)));
        compare(1, folder(in(".", 1, 7)), folder(in(".", 1, 50), in(".", 2, 7)));
        compare(0, folder(in(".", 1, 7)), folder(in(".", 1, 7), in(".", 2, 50)));
    }

    @Test
    void aCopyOfTheBasesFileIsNoNewResult() throws IOException {
        String b = result("T#b", launches(2));
        Path base = Samples.folder(temp.resolve("base"), A, b);
        Path next = Samples.folder(temp.resolve("next"), A.replace("'a'", "'another machine'"), b);

        assertThat(compare(2, base, base)).contains("the base's own files");
        assertThat(compare(1, base, next)).contains("VANISHED T#b", "did not write it");
        compare(1, base, next, "--mixed-runs", "--strict");
        Path json = jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", 1, "")));
        compare(2, json, Files.copy(json, temp.resolve("copy.json")));
    }

    @Test
    void filesThatTheBuildFoundOrWhoseClassItSkippedAreNotItsResults() throws IOException {
        String b = result("U#b", launches(2));
        Path restored = Samples.folder(temp.resolve("restored"), A, b.replace("'a'", "'cache'"));
        Files.writeString(restored.resolve("test-a.leftovers"), "test cache 2030-01-01T10:00:00Z\n");
        String skip = ended("skipped", "No device.", result("U")).replace("10:00:00", "10:01:01");

        assertThat(compare(1, folder(A, b), restored)).contains("VANISHED U#b", "left from an earlier build");
        assertThat(compare(1, folder(A, b), folder(A, b, skip))).contains("VANISHED U#b", "it was skipped: No device.");
    }

    private static String using(String id, long builds, long uploaded, String kernel) {
        return result(id, launches(1), kernel(kernel, 1), count("builds", builds), count("bytesToDevice", uploaded));
    }

    @Test
    void whatComesWithAFirstUseIsJudgedOnTheSuitesSum() throws IOException {
        Path base = folder(using("T#a", 1, 64, "k"), using("T#b", 0, 0, "k"));

        assertThat(compare(0, base, folder(using("T#a", 0, 0, "k"), using("T#b", 1, 64, "k"))))
                .contains("moved between tests");
        compare(0, base, folder(using("T#renamed", 0, 64, "k"), using("T#b", 1, 0, "k")));
        compare(1, base, folder(using("T#a", 0, 0, "k"), using("T#b", 2, 64, "k")));
        compare(1, base, folder(using("T#a", 0, 0, "k"), using("T#b", 1, 65, "k")));
        // Without a first use, one test's gain does not pay for another's loss.
        compare(1, base, folder(using("T#a", 1, 0, "k"), using("T#b", 0, 64, "k")));
        // Nor does a build that a new test took over.
        compare(1, base, folder(using("T#new", 1, 64, "k"), using("T#a", 0, 0, "k"), using("T#b", 1, 0, "k")));
        compare(0, base, folder(using("T#new", 1, 0, "j"), using("T#a", 0, 0, "k"), using("T#b", 1, 64, "k")));
    }

    @Test
    void aNewTestThatTakesOverABuildFreesNoRoomForAnUnrelatedOne() throws IOException {
        compare(
                1,
                folder(using("T#a", 1, 0, "k"), using("T#other", 0, 0, "x")),
                folder(using("T#new", 1, 0, "j"), using("T#a", 0, 0, "k"), using("T#other", 1, 0, "x")));
    }

    @Test
    void firstUsesMayCrossBeRenamedOrMeetAnAcceptedChange() throws IOException {
        Path base = folder(using("T#a", 1, 64, "k"), using("T#b", 0, 0, "k"), using("T#c", 0, 0, "j"));

        compare(0, base, folder(using("T#z", 0, 0, "k"), using("T#b", 1, 64, "k"), using("T#c", 0, 0, "j")));
        Path moved = folder(using("T#a", 0, 0, "k"), using("T#b", 1, 64, "k"), using("T#c", 1, 0, "j"));
        compare(1, base, moved);
        compare(0, base, moved, "--accept", "T#c");
        compare(1, base, moved, "--accept", "T#b");
        compare(
                0,
                folder(using("T#a", 1, 8, "k"), using("T#b", 2, 4, "k"), using("T#c", 0, 0, "k")),
                folder(using("T#a", 0, 0, "k"), using("T#b", 1, 8, "k"), using("T#c", 2, 4, "k")));
    }

    private static String allocating(String id, long allocated, long kept) {
        return result(id, launches(1), count("allocatedBytes", allocated), count("leakedBytes", kept));
    }

    @Test
    void oneTestsSmallerScratchBufferDoesNotPayForAnothersLargerOne() throws IOException {
        compare(
                1,
                folder(allocating("T#a", 64, 0), allocating("T#b", 1, 0)),
                folder(allocating("T#a", 1, 0), allocating("T#b", 50, 0)));
        compare(
                0,
                folder(allocating("T#a", 64, 32), allocating("T#b", 0, 0)),
                folder(allocating("T#a", 0, 0), allocating("T#b", 32, 32)));
    }
}
