package dev.gpuprof.contract.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuComparison;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jocl.cl_kernel;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** How often the two gates on time raise a false alarm, and how often they catch a kernel that loops 10% more. */
@State(Scope.Thread)
public class GateAccuracy {
    private static final int ROUNDS = 1000;
    private static final int TRIES = 50;

    private Cl cl;
    private cl_kernel spin;

    @Setup
    public void open() throws IOException {
        try (InputStream rounds = GateAccuracy.class.getResourceAsStream("/rounds")) {
            open(Integer.parseInt(new String(rounds.readAllBytes(), UTF_8)));
        }
    }

    private GateAccuracy open(int rounds) {
        cl = new Cl();
        spin = cl.kernel("spin", cl.buffer(8192), rounds);
        return this;
    }

    @Benchmark
    public void run() {
        cl.launch(spin, new long[] {2048}, new long[] {64});
        cl.finish();
    }

    /** @param conditions quiet, busy, or by default both */
    static void measure(String gate, List<String> conditions) throws IOException {
        for (String condition : conditions.isEmpty() ? List.of("quiet", "busy") : conditions) {
            Process busy = condition.equals("busy")
                    ? new ProcessBuilder("sh", "-c", "while kill -0 $PPID; do :; done").start()
                    : null;
            int falseAlarms = 0;
            int caught = 0;
            List<Double> seconds = new ArrayList<>();
            for (int i = 0; i < 2 * TRIES; i++) {
                boolean slowed = i % 2 == 1;
                int rounds = slowed ? ROUNDS * 11 / 10 : ROUNDS;
                String verdict = gate.equals("duel") ? duel(rounds, seconds) : compare(rounds, seconds);
                falseAlarms += !slowed && !verdict.equals("passed") ? 1 : 0;
                caught += slowed && verdict.equals("SLOWER") ? 1 : 0;
            }
            Measure.print(
                    "%s, %s: %d false alarms in %d, %d of %d caught, %.1f s median, %.1f s at most",
                    gate,
                    condition,
                    falseAlarms,
                    TRIES,
                    caught,
                    TRIES,
                    Measure.median(seconds),
                    Collections.max(seconds));
            Stream.ofNullable(busy).forEach(Process::destroy);
        }
    }

    private static String compare(int rounds, List<Double> seconds) {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            GateAccuracy baseline = new GateAccuracy().open(ROUNDS);
            GateAccuracy candidate = new GateAccuracy().open(rounds);
            long start = System.nanoTime();
            GpuComparison comparison = recording.compare(baseline::run, candidate::run);
            seconds.add((System.nanoTime() - start) / 1e9);
            baseline.cl.close();
            candidate.cl.close();
            return comparison.upperRatio() <= 1.05
                    ? "passed"
                    : comparison.verdict(5).name();
        }
    }

    private static String duel(int rounds, List<Double> seconds) throws IOException {
        ChildJvm command =
                Measure.jvm(dev.gpuprof.internal.cli.Main.class, "duel", build(ROUNDS), build(rounds), "GateAccuracy");
        long start = System.nanoTime();
        ChildJvm.Outcome outcome = command.run();
        seconds.add((System.nanoTime() - start) / 1e9);
        assertThat(outcome.out()).as(outcome.all()).contains("gpu.time");
        return outcome.exitCode() == 0 ? "passed" : outcome.out().contains("SLOWER") ? "SLOWER" : "INCONCLUSIVE";
    }

    private static String build(int rounds) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "rounds-" + rounds));
        Files.writeString(folder.resolve("rounds"), String.valueOf(rounds));
        return folder.toAbsolutePath() + File.pathSeparator + System.getProperty("java.class.path");
    }
}
