package dev.gpuprof.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.LaunchLoop;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/**
 * Wall time of a native launch loop in four live JVMs. They take short turns in random order, so that a change in the
 * machine's speed falls on all of them.
 */
final class LaunchOverhead {
    private static final List<String> MODES = List.of("bare", "events", "idle", "recorded");
    private static final List<Integer> WAIT_EVERY = List.of(1, 100, 10_000);
    private static final int LAUNCHES_PER_TURN = 20_000;
    private static final int TURNS_PER_ROUND = 25;
    private static final int LAUNCHES_PER_ROUND = LAUNCHES_PER_TURN * TURNS_PER_ROUND;
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 3;
    // A process keeps the luck of its memory layout, which is worth a few percent.
    private static final int SETS_OF_JVMS = 7;

    private LaunchOverhead() {}

    static void measure() throws IOException {
        Map<Integer, List<Map<String, Double>>> rounds = new TreeMap<>();
        for (int set = 0; set < SETS_OF_JVMS; set++) {
            Map<String, Process> jvms = start();
            for (int i = 0; i < WARM_UP_ROUNDS; i++) {
                round(jvms, WAIT_EVERY.get(0));
            }
            for (int waitEvery : WAIT_EVERY) {
                for (int i = 0; i < ROUNDS; i++) {
                    rounds.computeIfAbsent(waitEvery, key -> new ArrayList<>()).add(round(jvms, waitEvery));
                }
            }
            jvms.values().forEach(Process::destroy);
        }
        Measure.print(
                "%10s %10s %8s %8s %9s %16s", "wait every", "bare", "events", "idle", "recorded", "recorded/events");
        rounds.forEach(LaunchOverhead::print);
    }

    private static Map<String, Process> start() throws IOException {
        Map<String, Process> jvms = new HashMap<>();
        for (String mode : MODES) {
            jvms.put(
                    mode,
                    Measure.jvm(LaunchOverhead.class, mode)
                            .variable("POCL_DEVICES", "basic")
                            .builder()
                            .redirectError(ProcessBuilder.Redirect.INHERIT)
                            .start());
        }
        return jvms;
    }

    /** The nanoseconds that each mode took. */
    private static Map<String, Double> round(Map<String, Process> jvms, int waitEvery) throws IOException {
        Map<String, Double> nanos = new HashMap<>();
        List<String> order = new ArrayList<>(MODES);
        for (int turn = 0; turn < TURNS_PER_ROUND; turn++) {
            Collections.shuffle(order);
            for (String mode : order) {
                Process jvm = requireNonNull(jvms.get(mode));
                jvm.outputWriter().append(waitEvery + "\n").flush();
                nanos.merge(mode, Double.valueOf(jvm.inputReader().readLine()), Double::sum);
            }
        }
        return nanos;
    }

    private static void print(int waitEvery, List<Map<String, Double>> rounds) {
        BiFunction<String, String, Double> ratio = (a, b) -> Measure.median(rounds.stream()
                .map(round -> requireNonNull(round.get(a)) / requireNonNull(round.get(b)))
                .toList());
        Measure.print(
                "%10d %7.0f ns %8.3f %8.3f %9.3f %16.3f",
                waitEvery,
                Measure.median(rounds.stream()
                        .map(round -> requireNonNull(round.get("bare")) / LAUNCHES_PER_ROUND)
                        .toList()),
                ratio.apply("events", "bare"),
                ratio.apply("idle", "bare"),
                ratio.apply("recorded", "bare"),
                ratio.apply("recorded", "events"));
    }

    public static void main(String[] arguments) throws IOException {
        String mode = arguments[0];
        boolean records = mode.equals("recorded");
        if (records || mode.equals("idle")) {
            Gpu.devices();
        }
        LaunchLoop loop = new LaunchLoop(mode.equals("events"));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        GpuRecording recording = null;
        int turn = 0;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            int waitEvery = Integer.parseInt(line);
            // A round's time includes starting its recording and reading the profile.
            long start = System.nanoTime();
            if (records && turn % TURNS_PER_ROUND == 0) {
                recording = GpuRecording.start(GpuConfig.defaults());
            }
            loop.run(LAUNCHES_PER_TURN, waitEvery);
            if (recording != null && ++turn % TURNS_PER_ROUND == 0) {
                recording.close();
                assertThat(recording.profile().launches()).isEqualTo(LAUNCHES_PER_ROUND);
            }
            System.out.println(System.nanoTime() - start);
        }
    }
}
