package dev.gpuprof.internal.cli.compare;

import static dev.gpuprof.internal.cli.Samples.launches;
import static dev.gpuprof.internal.cli.Samples.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Cli;
import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.testkernels.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OddInputTest extends Comparing {
    @Test
    void linkedFoldersAreFollowedOnceAndABrokenLinkIsAnError() throws IOException {
        Path base = folder(result("A", launches(1)));
        Path shard = folder(result("Z", launches(1)));
        Files.createSymbolicLink(base.resolve("shard"), shard);
        Files.createSymbolicLink(base.resolve("again"), shard);
        Files.createSymbolicLink(shard.resolve("loop"), base);
        Path next = folder(result("A", launches(1)), result("Z", launches(2)));

        assertThat(compare(1, base, next)).contains("REGRESSED Z");
        Files.createSymbolicLink(base.resolve("lost"), temp.resolve("nowhere"));
        assertThat(Cli.run("compare", base, next).err()).contains("the link leads nowhere");
    }

    @Test
    void tablesAreBoundedHoweverLongOrManyTheNames() throws IOException {
        IntFunction<String[]> suite = launches -> IntStream.range(0, 700)
                .mapToObj(i -> result((i == 0 ? "x".repeat(100_000) : "|".repeat(100)) + i, launches(launches)))
                .toArray(String[]::new);
        Path markdown = temp.resolve("summary.md");

        Cli outcome = Cli.run("compare", folder(suite.apply(1)), folder(suite.apply(2)), "--markdown", markdown);

        assertThat(outcome.expect(1)).contains("And 200 more rows", "700 regressed");
        assertThat(outcome.out()).hasSizeLessThan(500 * 200);
        assertThat(Files.size(markdown)).isLessThan(65_536);
    }

    @Test
    void runningOutOfMemoryIsNoRegression() throws IOException {
        Path wide = Files.writeString(temp.resolve("wide.json"), "[" + "0,".repeat(4 << 20) + "0]");

        ChildJvm.Outcome outcome = new ChildJvm(Main.class, "compare", wide.toString(), wide.toString())
                .option("-Xmx48m")
                .run();

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.err()).startsWith("gpuprof: Out of memory.").hasLineCount(1);
    }

    @Test
    void aFolderOfSkippedTestsHasNothingToShow() throws IOException {
        Path skipped = folder(ended("skipped", "No device.", result("T")));

        assertThat(compare(2, folder(result("T#a", launches(1))), skipped)).contains("measured nothing", "No device.");
        assertThat(Cli.run("report", skipped, "-o", temp.resolve("r.html")).err())
                .contains("1 were skipped");
    }
}
