package dev.gpuprof.internal.cli.duel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Cli;
import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuelCommandTest {
    @TempDir
    Path temp;

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    private String build(String name, String properties) throws IOException {
        Path folder = Files.createDirectory(temp.resolve(name));
        Files.writeString(folder.resolve("build.properties"), "folder=" + folder + "\n" + properties);
        return folder + File.pathSeparator + System.getProperty("java.class.path");
    }

    private Stream<ProcessHandle> sides() {
        return Stream.of("base", "new")
                .flatMap(name ->
                        ProcessHandle.of(Long.parseLong(
                                        contentOf(temp.resolve(name + "/pid").toFile())))
                                .stream());
    }

    private static String contentOf(File file) {
        return org.assertj.core.api.Assertions.contentOf(file);
    }

    @Test
    void eightTimesTheWorkIsSlowerAndBothSidesAreTornDown() throws IOException {
        Path markdown = temp.resolve("duel.md");

        Cli outcome = Cli.run(
                "duel",
                build("base", ""),
                build("new", "rounds=8000"),
                "Duellists.plain",
                "--markdown",
                markdown,
                "--time-limit=2s");

        assertThat(outcome.expect(1)).containsPattern("REGRESSED .*Duellists.plain gpu.time .* SLOWER");
        assertThat(outcome.err()).contains("[1/1]");
        assertThat(markdown).content().contains("| REGRESSED |");
        assertThat(List.of(temp.resolve("base/torn down"), temp.resolve("new/torn down")))
                .allMatch(Files::exists);
        assertThat(sides()).isEmpty();
    }

    @Test
    void countsAreGatedExactlyForEachParameter() throws IOException {
        Cli outcome = Cli.run(
                "duel",
                build("base", "rounds=1"),
                build("new", "rounds=1\nextraLaunchFor=a, b"),
                "sized",
                "--time-limit=500ms",
                "--jvm-arg=-Dgpuprof.backend=simulator");

        assertThat(outcome.expect(1))
                .contains("sized[label=a, b] launches 1 #/op 2 #/op", "only counts are gated")
                .doesNotContainPattern("REGRESSED .*label=1");
    }

    @Test
    void whatAMinorityOfCallsAddsIsSeen() throws IOException {
        Cli outcome = Cli.run(
                "duel",
                build("base", "readEvery=200"),
                build("new", "readEvery=20\nleakEvery=30\nslowEvery=8"),
                "uneven",
                "--time-limit=3s");

        assertThat(outcome.expect(1))
                .containsPattern("REGRESSED .* bytesFromDevice ")
                .containsPattern("REGRESSED .* copiesFromDevice ")
                .containsPattern("REGRESSED .* leakedBytes ")
                .containsPattern("REGRESSED .* gpu.time .* by their sums")
                .doesNotContain("launches", "allocatedBytes");
    }

    @Test
    void aBatchIsJudgedByTheCallAndAPeakAsItIs() throws IOException {
        Cli outcome = Cli.run("duel", build("base", ""), build("new", "scratch=yes"), "batched", "--time-limit=500ms");

        assertThat(outcome.expect(1))
                .containsPattern("REGRESSED .* bytesFromDevice 0 B/op 4,?096 B/op")
                .containsPattern("REGRESSED .* peakAllocatedBytes 4,?096 B 4,?608 B");
    }

    @Test
    void equalPeriodsAndAHeldBufferPassAtDifferentSpeeds() throws IOException {
        Cli outcome = Cli.run(
                "duel",
                build("base", "readEvery=13\nrounds=20000"),
                build("new", "readEvery=13\nrounds=100"),
                "uneven",
                "--time-limit=2s");

        assertThat(outcome.expect(0)).contains("FASTER").doesNotContain("bytesFromDevice", "leakedBytes");
    }

    @Test
    void theSimulatorWaitsForRareCallsAndFailsOnANewKernelError() throws IOException {
        Cli outcome = Cli.run(
                "duel",
                build("base", "rounds=1"),
                build("new", "rounds=1\nbugEvery=40"),
                "uneven",
                "--time-limit=2s",
                "--jvm-arg=-Dgpuprof.backend=simulator");

        assertThat(outcome.expect(1)).containsPattern("REGRESSED .* kernel errors 0 1 .*reads_past_the_end");
    }

    @ParameterizedTest
    @CsvSource({
        "crash, 'ended early, with exit code 134'",
        "throw, ArithmeticException: mine",
        "hang, did not answer for 8 s"
    })
    void aSideThatBreaksLeavesNoJvmBehind(String fault, String message) throws IOException {
        Cli outcome = Cli.run(
                "duel",
                build("base", ""),
                build("new", "fault=" + fault),
                "plain",
                "--timeout",
                fault.equals("hang") ? "8s" : "60s");

        assertThat(outcome.expect(2)).contains("The new JVM");
        assertThat(outcome.err()).contains(message);
        assertThat(sides()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void endingTheCoordinatorEndsBothSides(boolean forcibly) throws Exception {
        Process coordinator = new ChildJvm(Main.class, "duel", build("base", ""), build("new", "fault=hang"), "plain")
                .builder()
                .start();
        try {
            while (Stream.of("base/pid", "new/pid")
                    .anyMatch(name -> temp.resolve(name).toFile().length() == 0)) {
                assertThat(coordinator.waitFor(20, TimeUnit.MILLISECONDS)).isFalse();
            }
            List<ProcessHandle> both = sides().toList();
            assertThat(
                            forcibly
                                    ? coordinator.toHandle().destroyForcibly()
                                    : coordinator.toHandle().destroy())
                    .isTrue();

            assertThat(both).hasSize(2).allSatisfy(side -> assertThat(side.onExit())
                    .succeedsWithin(Duration.ofSeconds(30)));
        } finally {
            coordinator.destroyForcibly();
        }
    }

    @Test
    void nothingToDuelIsBadInput() throws IOException {
        String build = build("base", "");

        assertThat(Cli.run("duel", build, build, "absent").expect(2)).contains("Nothing to compare");
        assertThat(Cli.run("duel", build, "no-such.jar").err()).contains("The new JVM", "no JMH benchmarks");
    }
}
