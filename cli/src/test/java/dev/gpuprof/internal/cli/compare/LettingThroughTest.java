package dev.gpuprof.internal.cli.compare;

import static dev.gpuprof.internal.cli.Samples.launches;
import static dev.gpuprof.internal.cli.Samples.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** --ignore, --tolerance and --accept, and files of them. */
class LettingThroughTest extends Comparing {
    private Path base;
    private Path next;

    @BeforeEach
    void twoRegressions() throws IOException {
        base = folder(
                result("p.T#sort", launches(100), count("builds", 1)),
                result("p.T#sorted[1, 2]", launches(1), count("builds", 0)));
        next = folder(
                result("p.T#sort", launches(105), count("builds", 1)),
                result("p.T#sorted[1, 2]", launches(1), count("builds", 1)));
    }

    @Test
    void eachOptionLetsThroughWhatItNamesAndListsIt() {
        assertThat(compare(0, base, next, "--ignore", "builds", "--tolerance", "launches=5%"))
                .contains(
                        "accepted p.T#sort launches 100 105 +5.0%; within --tolerance",
                        "regressed, but for --ignore", "2 accepted");
        compare(1, base, next, "--ignore", "builds", "--tolerance", "launches=4.9%");
        compare(1, base, next, "--tolerance", "builds=1000%", "--ignore", "gpu.launches");
        compare(0, base, next, "--accept", "T#sort.*");
        compare(0, base, next, "--accept", "T#sort", "--accept", "p.T#sorted[1, 2]");
        assertThat(compare(1, base, next, "--accept", "T#sort")).contains("REGRESSED p.T#sorted");
        assertThat(compare(1, base, next, "--accept", "Other")).contains("--accept Other let nothing through");
    }

    @Test
    void acceptExcusesADeletedTestButNoFailedOne() throws IOException {
        String sort = result("p.T#sort", launches(100), count("builds", 1));

        assertThat(compare(0, base, folder(sort), "--accept", "sorted")).contains("vanished, but for --accept");
        compare(1, base, folder(ended("failed", "Boom", sort)), "--accept", ".*");
    }

    @Test
    void aToleranceGatesATime() throws IOException {
        Path fast = folder(result("T#a", launches(1), time(1000)));
        Path slow = folder(result("T#a", launches(1), time(1200)));

        compare(1, fast, slow, "--tolerance", "kernelTime=10%");
        assertThat(compare(0, fast, slow, "--tolerance", "kernelTime=20%", "--time-threshold", "5%"))
                .contains("accepted");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--ignore=biulds|Did you mean builds",
                "--tolerance=builds|Write it like",
                "--tolerance=builds=0.05|Write it like",
                "--tolerance=5%|Write it like",
                "--accept=(|not a regular expression",
                "--accept=|is empty",
                "@absent.txt|does not exist"
            })
    void aBadOptionIsNoVerdict(String option, String message) {
        Cli outcome = Cli.run("compare", base, next, option);

        outcome.expect(2);
        assertThat(outcome.err()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF"})
    void aFileOfOptionsKeepsAHashInAName(String mark) throws IOException {
        Path file = temp.resolve("options.txt");
        String text = mark + "# It's intended.\r\n--accept p\\.T#sort # more launches\r\n";

        Files.write(file, text.getBytes(StandardCharsets.UTF_8));
        assertThat(compare(1, base, next, "@" + file)).contains("accepted p.T#sort ", "REGRESSED p.T#sorted");
        Files.write(file, (text + "--accept='p.T#sorted[1, 2]'").getBytes(StandardCharsets.UTF_8));
        compare(0, base, next, "@" + file);
        Files.write(file, (text + "--accept 'p.T").getBytes(StandardCharsets.UTF_8));
        assertThat(Cli.run("compare", base, next, "@" + file).err()).contains("a quote on line 3 is not closed");
        Files.write(file, text.getBytes(StandardCharsets.UTF_16));
        assertThat(Cli.run("compare", base, next, "@" + file).err()).contains("Save it as UTF-8");
    }
}
