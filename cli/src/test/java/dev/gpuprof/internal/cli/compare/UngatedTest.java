package dev.gpuprof.internal.cli.compare;

import static dev.gpuprof.internal.cli.Samples.benchmark;
import static dev.gpuprof.internal.cli.Samples.launches;
import static dev.gpuprof.internal.cli.Samples.metric;
import static dev.gpuprof.internal.cli.Samples.result;
import static dev.gpuprof.internal.cli.Samples.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison could not judge, it says. */
class UngatedTest extends Comparing {
    private static final String A = result("T#a", launches(1));
    private static final String B = result("T#b", launches(2));

    @Test
    void theSummaryCountsWhatWasNotGatedWithItsReasons() throws IOException {
        String blind = unmeasured("total global.load.sectors", "Not measured: x. The group is too large.", A)
                .replace("'backend':'opencl'", "'backend':'simulator'");
        String skipped = ended("skipped", "No device.", result("T#c"));

        assertThat(compare(
                        0,
                        folder(blind, ended("failed", "Boom", B), skipped),
                        folder(blind, B, skipped, result("T#d", launches(9)))))
                .contains(
                        "1 not measured: The group is too large.",
                        "1 skipped: No device.",
                        "1 failed in the base: it failed in the base: Boom",
                        "1 new: it is not in the base")
                .endsWith(
                        "Passed: 1 value gated in 2 results. Not gated: 1 not measured, 1 skipped, 1 failed in the base, 1 new.\n");
    }

    static Stream<List<String>> gaps() {
        String partial = result("T#b", launches(2), count("bytesToDevice", 8).replace("}", ",'atLeast':true}"));
        String blind = unmeasured("total builds", "It is not observed.", B);
        return Stream.of(
                List.of(blind, blind, "NOT MEASURED T#b builds"),
                List.of(blind, result("T#b", launches(2), count("builds", 7)), "in the base: It is not observed."),
                List.of(partial, partial, "sees only a part"),
                List.of(B, result("T#b", launches(2), count("api.clFinish", 7)), "the base did not record it"),
                List.of(ended("skipped", "No.", B), ended("skipped", "No.", B), "SKIPPED T#b"),
                List.of(ended("skipped", "No.", B), B, "in the base: No."),
                List.of(ended("skipped", "No.", result("U")), result("U$In#b[1]", launches(2)), "in the base: No."),
                List.of(ended("failed", "No.", B), B, "FAILED IN THE BASE T#b"),
                List.of(ended("failed", "No.", result("U")), result("U#b", launches(2)), "FAILED IN THE BASE U"));
    }

    @ParameterizedTest
    @MethodSource("gaps")
    void strictFailsOnEachKindOfGap(List<String> gap) throws IOException {
        Path base = folder(A, gap.get(0));
        Path next = folder(A, gap.get(1));

        assertThat(compare(0, base, next)).contains("Not gated:");
        assertThat(compare(1, base, next, "--strict")).contains(gap.get(2));
    }

    @Test
    void strictPassesNewTestsAndWhatNobodyAskedFor() throws IOException {
        String off = unmeasured("total builds", "The BUILD domain is off. Switch it on.", A);
        String untimed = unmeasured("total kernelTime", "Withheld.", B);
        String elsewhere = ended("skipped", "It runs only on simulator, and this run uses opencl.", result("T#s"));
        String simulated = result("T#s", launches(5)).replace("'backend':'opencl'", "'backend':'simulator'");

        compare(
                0,
                folder(off, untimed, simulated),
                folder(off, untimed, elsewhere, simulated, result("T#n", launches(3))),
                "--strict");
    }

    @Test
    void aThresholdWithNothingToApplyToIsNoVerdict() throws IOException {
        String idle = result("T#b", launches(0), count("builds", 1), time(0));

        assertThat(compare(2, folder(A, idle), folder(A, idle), "--time-threshold", "5%"))
                .contains("--time-threshold had nothing to apply to");
        assertThat(compare(2, folder(A), folder(A), "--counter-threshold", "5%"))
                .contains("--counter-threshold had nothing");
        compare(2, folder(A), folder(A), "--tolerance", "kernelTime=5%");
        compare(2, folder(A), folder(A), "--tolerance", "instructions=5%");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"builds", "allocatedBytes", "copiesToDevice", "leakedBytes", "peakAllocatedBytes", "api.clFinish"
            })
    void aTestThatLaunchesNothingIsStillCompared(String name) throws IOException {
        assertThat(compare(
                        1,
                        folder(A, result("T#b", launches(0), count(name, 1))),
                        folder(A, result("T#b", launches(0), count(name, 5)))))
                .contains("REGRESSED T#b " + name + " 1 5");
    }

    @Test
    void aFunctionWithoutAValueHadNoCallOnlyWhereAllWereRecorded() throws IOException {
        String all = metric("total", "apiCalls", "derived", "#", 1);

        compare(
                1,
                folder(result("T#a", launches(1), all)),
                folder(result("T#a", launches(1), all, count("api.clFinish", 1))));
        compare(
                0,
                folder(result("T#a", launches(1), all, count("api.clFinish", 1))),
                folder(result("T#a", launches(1), all)));
        compare(1, folder(result("T#a", launches(1), count("api.clFinish", 1))), folder(A));
    }

    @Test
    void pollingIsGatedOnlyWhereItWasAskedForByName() throws IOException {
        String all = metric("total", "apiCalls", "derived", "#", 1);
        String few = count("api.clGetEventInfo", 1);
        String many = count("api.clGetEventInfo", 9);

        assertThat(compare(
                        0, folder(result("T#a", launches(1), all, few)), folder(result("T#a", launches(1), all, many))))
                .contains("api.clGetEventInfo 1 9");
        compare(1, folder(result("T#a", launches(1), few)), folder(result("T#a", launches(1), many)));
    }

    @Test
    void onlyAKernelErrorThatTheBaseLacksIsARegression() throws IOException {
        String clean = with("'kernelErrors':{}", A);
        String old = with("'kernelErrors':{'k.read.1':'a read'}", A);
        String other = with("'kernelErrors':{'k.read.2':'another read'}", A);

        assertThat(compare(0, folder(old), folder(old))).contains("as in the base: a read");
        assertThat(compare(1, folder(old), folder(other))).contains("new: another read", "gone: a read");
        assertThat(compare(1, folder(clean), folder(A))).contains("were not checked");
        compare(1, folder(clean), folder(unmeasured("total kernelErrors", "A launch was not checked.", clean)));
        compare(0, folder(old), folder(old, old.replace("T#a", "T#new")));
        compare(1, folder(old), folder(old, other.replace("T#a", "T#new")));
        compare(0, folder(clean), folder(old), "--ignore", "kernelErrors");
    }

    @Test
    void anErrorThatTheTestIgnoresIsOnlyNoted() throws IOException {
        String clean = with("'kernelErrors':{}", A);
        String old = with("'kernelErrors':{'k.read.1':'a read'}", A);
        String ignoring = with("'ignoredKernelErrors':{'k.read.1':'a read'}", clean);
        String beside = ignoring.replace("'kernelErrors':{}", "'kernelErrors':{'k.write.1':'a write'}");

        assertThat(compare(0, folder(clean), folder(ignoring), "--strict")).contains("ignored by the test: a read");
        assertThat(compare(0, folder(clean), folder(clean, ignoring.replace("T#a", "T#new"))))
                .contains("ignored by the test: a read");
        assertThat(compare(0, folder(old), folder(ignoring))).doesNotContain("gone");
        assertThat(compare(0, folder(ignoring), folder(old))).contains("as in the base: a read");
        assertThat(compare(1, folder(ignoring), folder(beside))).contains("new: a write");
    }

    @Test
    void jmhsJsonShowsAForkThatThrewAndABenchmarkThatWasIdle() throws IOException {
        String busy = benchmark("avgt", "1", row("gpu.launches", "#/op", 2, "2,2,2"));
        String idle = benchmark("avgt", "2");

        assertThat(compare(1, jmh(busy), jmh(busy.replace("'threads'", "'forks':2,'threads'"))))
                .contains("Only 1 of its 2 forks finished");
        compare(0, jmh(busy, idle), jmh(busy, idle), "--strict");
        assertThat(compare(1, jmh(busy, idle), jmh(busy, busy.replace("'n':'1'", "'n':'2'"))))
                .contains("REGRESSED Gemm.run[n=2] avgt launches");
    }

    @Test
    void aCountThatVariesExcusesNoLargeRise() throws IOException {
        Path base = jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", 2, "1,2,3")));

        assertThat(compare(1, base, jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", 6, "5,6,7")))))
                .contains("INCONCLUSIVE");
    }

    @Test
    void roundedOperationsExcuseOnlyWhatTheyExplain() throws IOException {
        // 20 launches for each operation, and 9 whole operations: the count is between 20 and 20 * 10 / 9.
        String rounding = row("gpu.rounding", "%", 11.12, "");
        Path base = jmh(benchmark("avgt", "1", rounding, row("gpu.launches", "#/op", 20.1, "20.1,20.1,20.1")));

        assertThat(compare(
                        0,
                        base,
                        jmh(benchmark("avgt", "1", rounding, row("gpu.launches", "#/op", 22.2, "22.2,22.2,22.2")))))
                .contains("1 not measured: with its batchSize");
        compare(1, base, jmh(benchmark("avgt", "1", rounding, row("gpu.launches", "#/op", 24, "23,24,25"))));
    }
}
