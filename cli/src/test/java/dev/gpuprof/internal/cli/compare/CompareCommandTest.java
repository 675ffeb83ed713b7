package dev.gpuprof.internal.cli.compare;

import static dev.gpuprof.internal.cli.Samples.benchmark;
import static dev.gpuprof.internal.cli.Samples.launches;
import static dev.gpuprof.internal.cli.Samples.metric;
import static dev.gpuprof.internal.cli.Samples.result;
import static dev.gpuprof.internal.cli.Samples.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Cli;
import dev.gpuprof.internal.cli.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CompareCommandTest extends Comparing {
    @Test
    void anExactMetricFailsOnlyWhenItGetsWorseHoweverSlightly() throws IOException {
        Path base = folder(result("T#a", launches(9_007_199_254_740_992L)));

        assertThat(Cli.run("compare", base, folder(result("T#a", launches(9_007_199_254_740_992L))))
                        .expect(0))
                .isEqualTo("Passed: 1 value gated in 1 result.\n");
        assertThat(Cli.run("compare", base, folder(result("T#a", launches(9_007_199_254_740_993L))))
                        .expect(1))
                .contains("REGRESSED T#a launches");
        assertThat(Cli.run("compare", base, folder(result("T#a", launches(1)))).expect(0))
                .contains("improved T#a launches");
    }

    @Test
    void noActivityIsAFallbackAndNoImprovement() throws IOException {
        assertThat(Cli.run(
                                "compare",
                                folder(result("T#a", launches(3))),
                                folder(result("T#a", launches(0), metric("total", "bytesToDevice", "exact", "B", 8))))
                        .expect(1))
                .contains("fallen back to the host");
    }

    @Test
    void eachMetricKnowsItsDirection() throws IOException {
        Path low = folder(result("T#a", launches(1), metric("total", "l2.hitRate", "hardware", "share", 0.5)));
        Path high = folder(result("T#a", launches(1), metric("total", "l2.hitRate", "hardware", "share", 0.9)));

        Cli.run("compare", high, low).expect(0);
        Cli.run("compare", high, low, "--counter-threshold", "10%").expect(1);
        Cli.run("compare", low, high, "--counter-threshold", "10%").expect(0);
    }

    @Test
    void timesFailOnlyWithAThresholdAndOnOneDevice() throws IOException {
        Path base = folder(result("T#a", launches(1), time(1000)));
        Path slow = folder(result("T#a", launches(1), time(1200)));
        Path elsewhere = folder(result("T#a", launches(1), time(900)).replace("Card A", "Card B"));

        assertThat(Cli.run("compare", base, slow).expect(0))
                .contains("1 us (one run) 1.2 us (one run) +20.0%, not gated");
        Cli.run("compare", base, slow, "--time-threshold", "25%").expect(0);
        Cli.run("compare", base, slow, "--time-threshold", "15%").expect(1);
        assertThat(Cli.run("compare", base, elsewhere).expect(0)).contains("refused: different devices");
        Cli.run("compare", base, elsewhere, "--time-threshold", "15%").expect(2);
        assertThat(Cli.run("compare", base, slow, "--time-threshold", "0.05").err())
                .contains("Write it like 5%");
    }

    @Test
    void whatVanishedFailedOrHasNothingInCommonNeverPasses() throws IOException {
        String a = result("T#a", launches(1));
        Path base = folder(a, result("T#b", launches(1), metric("total", "builds", "exact", "#", 0)));

        assertThat(Cli.run("compare", base, folder(a)).expect(1)).contains("VANISHED T#b");
        assertThat(Cli.run("compare", base, folder(a, result("T#b", launches(1))))
                        .expect(1))
                .contains("VANISHED T#b builds");
        assertThat(Cli.run("compare", folder(a), folder(a.replace("passed", "failed")))
                        .expect(1))
                .contains("FAILED T#a");
        assertThat(Cli.run("compare", base, folder(result("T#c", launches(7)))).expect(2))
                .contains("no test or benchmark in common");
        assertThat(Cli.run("compare", jmh(benchmark("avgt", "1")), jmh(benchmark("avgt", "1")))
                        .expect(2))
                .contains("Was -prof gpu on?");
    }

    @Test
    void aFileFromAnEarlierBuildDoesNotHideAVanishedTestButShardsMerge() throws IOException {
        String old = result("T#b", launches(1));
        String fresh = result("T#a", launches(1)).replace("T10:", "T11:");
        Path base = folder(result("T#a", launches(1)), old);

        assertThat(Cli.run("compare", base, folder(fresh, old)).expect(1))
                .contains("VANISHED T#b", "left from an earlier build");
        Cli.run("compare", base, folder(fresh, old), "--mixed-runs").expect(0);
        Cli.run("compare", base, folder(fresh, old.replace("'origin':'a'", "'origin':'another shard'")))
                .expect(0);
        assertThat(Cli.run("compare", base, folder(fresh, fresh)).err()).contains("Two results for T#a");
    }

    @Test
    void jmhRowsAreKeptApartByModeAndParameters() throws IOException {
        Function<Integer, String> launches = n -> row("gpu.launches", "#/op", n, n + "," + n + "," + n);
        Path base = jmh(
                benchmark("avgt", "1", launches.apply(1)),
                benchmark("avgt", "2", launches.apply(2)),
                benchmark("thrpt", "2", launches.apply(5)));
        Path next = jmh(
                benchmark("thrpt", "2", launches.apply(5)),
                benchmark("avgt", "2", launches.apply(3)),
                benchmark("avgt", "1", launches.apply(1)));

        assertThat(Cli.run("compare", base, next).expect(1))
                .contains("REGRESSED Gemm.run[n=2] avgt launches 2 #/op 3 #/op", "1 regressed.");
        assertThat(Cli.run(
                                "compare",
                                jmh(benchmark("avgt", "1", launches.apply(1))),
                                jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", "'NaN'", ""))))
                        .expect(1))
                .contains("no finite score");
    }

    @Test
    void benchmarkTimesShowTheirUncertaintyAndAFixturesShareRaisesNoAlarm() throws IOException {
        // A standard deviation of 10 over 3 samples: 4.303 * 10 / sqrt(3) = 24.8.
        Path base = jmh(benchmark(
                "avgt",
                "1",
                row("gpu.time", "us/op", 100, "90,100,110"),
                row("gpu.launches", "#/op", 3.002, "3.001,3.002,3.003")));
        Path next = jmh(benchmark(
                "avgt",
                "1",
                row("gpu.time", "us/op", 110, "100,110,120"),
                row("gpu.launches", "#/op", 3.004, "3.003,3.004,3.005")));

        assertThat(Cli.run("compare", base, next, "--time-threshold", "15%").expect(0))
                .contains("100 us/op +/-24.8%", "Gpu.unrecorded()");
        assertThat(Cli.run("compare", base, next, "--time-threshold", "5%").expect(1))
                .contains("INCONCLUSIVE Gemm.run[n=1] avgt kernelTime", "within the uncertainty");
        Cli.run("compare", next, base, "--time-threshold", "5%").expect(0);
    }

    @Test
    void aRegressionThatVariesOrHidesBehindAnOutlierStillFails() throws IOException {
        Path steady = jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", 1, "1,1,1")));
        Path withSetUp = jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", 4, "10,1,1")));

        Cli.run("compare", steady, jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", 1.1, "1,1.3,1"))))
                .expect(1);
        Cli.run("compare", withSetUp, jmh(benchmark("avgt", "1", row("gpu.launches", "#/op", 5, "11,2,2"))))
                .expect(1);
    }

    @Test
    void aNewApiCallIsWorseAndAVanishedOneBetter() throws IOException {
        String launches = row("gpu.launches", "#/op", 1, "") + "," + row("gpu.api.clEnqueueTask", "#/op", 1, "");
        Path without = jmh(benchmark("avgt", "1", launches));
        Path with = jmh(benchmark("avgt", "1", launches, row("gpu.api.clFinish", "#/op", 1, "")));

        Cli.run("compare", without, with).expect(1);
        Cli.run("compare", with, without).expect(0);
    }

    @Test
    void zerosSkippedTestsAndFilesFromLongAgoPassNothing() throws IOException {
        String a = result("T#a", launches(1));
        String b = result("T#b", launches(1));
        Path idle = folder(result("T#a", launches(0)));
        Path withSkipped = folder(a, b.replace("passed", "skipped"));

        Cli.run("compare", idle, folder(result("T#a", launches(0)))).expect(2);
        Cli.run("compare", withSkipped, folder(a, b.replace("passed", "skipped")))
                .expect(0);
        assertThat(Cli.run("compare", folder(a, b), withSkipped).expect(1)).contains("VANISHED T#b");
        Cli.run(
                        "compare",
                        folder(a, b),
                        folder(a, b.replace("'a'", "'another boot'").replace("2030", "2029")))
                .expect(1);
        Cli.run("compare", folder(a.replace("T10:", "T11:"), b), folder(a, b)).expect(2);
    }

    @Test
    void markdownKeepsNamesAsTextInAnyLocale() throws IOException {
        String id = "T#a[<b>|@me]";
        Path markdown = temp.resolve("summary.md");
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
        try {
            Cli.run(
                            "compare",
                            folder(result(id, launches(8), time(1500))),
                            folder(result(id, launches(7), time(1600))),
                            "--markdown",
                            markdown)
                    .expect(0);
        } finally {
            Locale.setDefault(before);
        }

        assertThat(markdown)
                .content()
                .contains("| improved | T\\#a\\[\\<b\\>\\|\\@me\\] | launches | 8 | 7 | -12.5% |", "1.5 us");
    }

    static Stream<List<String>> badInput() {
        String good = result("T#a", launches(1));
        return Stream.of(
                List.of("", "it is empty"),
                List.of(good.substring(0, 150), "is"),
                List.of("[{'benchmark':", "cut short"),
                List.of("42", "not a gpuprof results file"),
                List.of("[]", "holds no benchmark"),
                List.of("[1]", "not a result file of JMH"),
                List.of(good + good, "not valid JSON"),
                List.of(good.replace("'version':2", "'version':3"), "newer than this gpuprof"),
                List.of(good.replace(",'value':1", ""), "value is missing"),
                List.of(good.replace("'value':1", "'value':'many'"), "damaged"),
                List.of(good.replace("'value':1", "'value':1e9999"), "damaged"),
                List.of(good.replace("'metrics':[", "'metrics':[null,"), "damaged"),
                List.of(good.replace("'exact'", "'vague'"), "kind is missing or unknown"),
                List.of(good.replace("'total'", "'Total'"), "neither total nor kernel:NAME"),
                List.of(result("T#a", launches(1), launches(2)), "two values for total launches"),
                List.of("[".repeat(100_000), "Nesting limit 32"));
    }

    @ParameterizedTest
    @MethodSource("badInput")
    void badInputGivesTwoAndNamesTheFile(List<String> contentAndMessage) throws IOException {
        Path bad = Samples.file(temp.resolve("bad.json"), contentAndMessage.get(0));

        Cli outcome = Cli.run("compare", folder(result("T#a", launches(1))), bad);

        outcome.expect(2);
        assertThat(outcome.err())
                .startsWith("gpuprof: Cannot read " + bad)
                .contains(contentAndMessage.get(1))
                .hasLineCount(1);
    }

    @Test
    void aHugeFileIsRefusedUnread() throws IOException {
        Path huge = temp.resolve("huge.json");
        try (java.io.RandomAccessFile sparse = new java.io.RandomAccessFile(huge.toFile(), "rw")) {
            sparse.setLength(10L << 30);
        }

        assertThat(Cli.run("compare", huge, huge).err()).contains("larger than the limit of 64 MiB");
    }
}
