package dev.gpuprof.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** How often the two gates on time raise a false alarm, and how often they catch a kernel that loops more. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // open() sets the fields
public class GateAccuracy {
    private static final int ROUNDS = 1000;
    private static final int TRIALS = 50;

    private Cl cl;
    private Change change;
    private cl_kernel usual;
    private cl_kernel changed;
    private int calls;

    /** Every so many calls, the kernel loops this many times. */
    private enum Change {
        NONE(1, ROUNDS, 5.0, 1.5),
        TEN(1, ROUNDS * 110 / 100, 5.0),
        THREE(1, ROUNDS * 103 / 100, 1.5),
        MINORITY(50, ROUNDS * 11, 5.0);

        final int period;
        final int rounds;

        @SuppressWarnings("ImmutableEnumChecker") // List.of
        final List<Double> thresholds;

        Change(int period, int rounds, Double... thresholds) {
            this.period = period;
            this.rounds = rounds;
            this.thresholds = List.of(thresholds);
        }
    }

    private record Trial(Change change, double threshold, String verdict, double seconds) {
        String kind() {
            return change.name().toLowerCase(Locale.ROOT) + " at " + threshold + "%";
        }
    }

    @Setup
    public void open() throws IOException {
        try (InputStream name = requireNonNull(GateAccuracy.class.getResourceAsStream("/change"))) {
            open(Change.valueOf(new String(name.readAllBytes(), UTF_8)));
        }
    }

    private GateAccuracy open(Change toMake) {
        change = toMake;
        cl = new Cl();
        cl_mem data = cl.buffer(8192);
        usual = cl.kernel("spin", data, ROUNDS);
        changed = cl.kernel("spin", data, change.rounds);
        return this;
    }

    @Benchmark
    public void run() {
        cl.launch(++calls % change.period == 0 ? changed : usual, new long[] {2048}, new long[] {64});
        cl.finish();
    }

    /** @param options in any order: quiet or busy, the names of changes, and a number of trials; by default all, 50 times */
    static void measure(String gate, List<String> options) throws IOException {
        List<String> conditions = new ArrayList<>();
        List<Change> changes = new ArrayList<>();
        int trials = TRIALS;
        for (String option : options) {
            if (option.matches("quiet|busy")) {
                conditions.add(option);
            } else if (option.matches("none|ten|three|minority")) {
                changes.add(Change.valueOf(option.toUpperCase(Locale.ROOT)));
            } else if (option.matches("[1-9]\\d{0,5}")) {
                trials = Integer.parseInt(option);
            } else {
                throw new IllegalArgumentException("Unknown option " + option + ". See the top of scripts/benchmark.");
            }
        }
        for (String condition : conditions.isEmpty() ? List.of("quiet", "busy") : conditions) {
            measure(gate, condition, changes.isEmpty() ? List.of(Change.values()) : changes, trials);
        }
    }

    private static void measure(String gate, String condition, List<Change> changes, int trials) throws IOException {
        Process busy = condition.equals("busy")
                ? new ProcessBuilder("sh", "-c", "while kill -0 $PPID; do :; done").start()
                : null;
        Map<String, List<Trial>> byKind = new LinkedHashMap<>();
        for (int i = 0; i < trials; i++) {
            for (Change change : changes) {
                for (Trial trial : gate.equals("duel") ? duel(change) : compare(change)) {
                    Measure.print(
                            "  %s, %s, %s: %s in %.1f s",
                            gate, condition, trial.kind(), trial.verdict(), trial.seconds());
                    byKind.computeIfAbsent(trial.kind(), kind -> new ArrayList<>())
                            .add(trial);
                }
            }
        }
        Stream.ofNullable(busy).forEach(Process::destroy);
        byKind.forEach((kind, all) -> {
            List<Double> seconds = all.stream().map(Trial::seconds).toList();
            Measure.print(
                    "%s, %s, %s: %s, %.1f s median, %.1f s at most",
                    gate,
                    condition,
                    kind,
                    all.stream().collect(Collectors.groupingBy(Trial::verdict, Collectors.counting())),
                    Measure.median(seconds),
                    Collections.max(seconds));
        });
    }

    // A comparison does not know the threshold, so one serves for all.
    private static List<Trial> compare(Change change) {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            GateAccuracy baseline = new GateAccuracy().open(Change.NONE);
            GateAccuracy candidate = new GateAccuracy().open(change);
            long start = System.nanoTime();
            GpuComparison comparison = recording.compare(baseline::run, candidate::run);
            double seconds = (System.nanoTime() - start) / 1e9;
            baseline.cl.close();
            candidate.cl.close();
            return change.thresholds.stream()
                    .map(threshold -> new Trial(
                            change,
                            threshold,
                            comparison.upperRatio() <= 1 + threshold / 100
                                    ? "passed"
                                    : comparison.verdict(threshold).name(),
                            seconds))
                    .toList();
        }
    }

    private static List<Trial> duel(Change change) throws IOException {
        List<Trial> trials = new ArrayList<>();
        for (double threshold : change.thresholds) {
            ChildJvm command = Measure.jvm(
                    dev.gpuprof.internal.cli.Main.class,
                    "duel",
                    build(Change.NONE),
                    build(change),
                    "GateAccuracy",
                    "--threshold=" + threshold + "%");
            long start = System.nanoTime();
            ChildJvm.Outcome outcome = command.run();
            double seconds = (System.nanoTime() - start) / 1e9;
            assertThat(outcome.out()).as(outcome.all()).contains("gpu.time");
            String verdict =
                    outcome.exitCode() == 0 ? "passed" : outcome.out().contains("SLOWER") ? "SLOWER" : "INCONCLUSIVE";
            trials.add(new Trial(change, threshold, verdict, seconds));
        }
        return trials;
    }

    private static String build(Change change) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "change-" + change));
        Files.writeString(folder.resolve("change"), change.name());
        return folder.toAbsolutePath() + File.pathSeparator + System.getProperty("java.class.path");
    }
}
