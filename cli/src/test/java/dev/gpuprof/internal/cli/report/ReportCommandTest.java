package dev.gpuprof.internal.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.internal.results.ResultFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ReportCommandTest {
    @TempDir
    Path folder;

    private final StringWriter printed = new StringWriter();

    private int run(Object... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(printed))
                .setErr(new PrintWriter(printed, true))
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    }

    @Test
    void everyCommandsHelpHasAnExampleOfIt() {
        Map<String, CommandLine> commands = Main.commandLine().getSubcommands();

        assertThat(commands).containsKeys("doctor", "report", "export");
        for (String name : commands.keySet()) {
            printed.getBuffer().setLength(0);
            assertThat(run(name, "--help")).isZero();
            assertThat(printed.toString()).containsPattern("Example:\\s+.*gpuprof\\S* " + name);
        }
    }

    @Test
    void refusesBadInputAndWritesNothing() throws IOException {
        Path page = folder.resolve("report.html");
        Path results = Files.createDirectory(folder.resolve("results"));

        assertThat(run("report", results, "-o", page)).isEqualTo(2);
        assertThat(run("report", results, "-o", page, "--time-threshold", "5%")).isEqualTo(2);
        Path file = Files.writeString(results.resolve("a.json"), "{\"format\":");
        assertThat(run("report", results, "-o", page)).isEqualTo(2);
        assertThat(run("report", results, "-o", file)).isEqualTo(2);
        Files.writeString(file, "[{\"benchmark\":\"b\",\"mode\":\"avgt\"}]");
        assertThat(run("report", file, "-o", page)).isEqualTo(2);

        assertThat(printed.toString().lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("gpuprof: No results in"),
                        line -> assertThat(line)
                                .startsWith(
                                        "gpuprof: A threshold, or another option of a comparison, needs results to compare with."),
                        line -> assertThat(line).contains("a.json: it is cut short"),
                        line -> assertThat(line).contains("it would be among the input"),
                        line -> assertThat(line).startsWith("gpuprof: JMH's JSON has no timeline"));
        assertThat(page).doesNotExist();
    }

    @Test
    void exportsATrace() {
        Path trace = folder.resolve("trace.json");

        assertThat(run("export", Samples.ofPocl(), "--format", "trace", "-o", trace))
                .isZero();

        assertThat(trace).content().contains("\"traceEvents\"", "KnownTest#twoQueues");
    }

    @Test
    void thinningKeepsEveryEventAndTheWholeSpanOfTime() {
        ResultFile result = Samples.read(Samples.ofPocl(), "longRun");

        TimelineData timeline = TimelineData.of(result, 100);

        List<TimelineData.Bar> bars = timeline.rows().stream()
                .flatMap(row -> row.lanes().stream())
                .flatMap(List::stream)
                .toList();
        ResultFile.Event last = result.timeline().get(1999);
        assertThat(timeline.thinned()).isTrue();
        assertThat(bars).hasSizeBetween(50, 105);
        assertThat(bars.stream()
                        .mapToInt(bar -> Objects.requireNonNullElse(bar.joined(), 1))
                        .sum())
                .isEqualTo(2000);
        assertThat(bars.get(bars.size() - 1))
                .extracting(bar -> bar.start() + bar.nanos())
                .isEqualTo(last.end() + Math.max(0, last.submit() - last.start()));
        assertThat(TimelineData.of(result, 2000).thinned()).isFalse();
    }
}
