package dev.gpuprof.contract.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.util.function.BiFunction;

/** Wall time of a native launch loop in four live JVMs, which take turns in random order. */
final class LaunchOverhead {
    private static final List<String> MODES = List.of("bare", "events", "idle", "recorded");
    private static final int LAUNCHES = 500_000;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 9;

    private LaunchOverhead() {}

    static void measure() throws IOException {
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
        Measure.print(
                "%10s %10s %8s %8s %9s %16s", "wait every", "bare", "events", "idle", "recorded", "recorded/events");
        for (int waitEvery : new int[] {1, 100, 10_000}) {
            List<Map<String, Double>> rounds = new ArrayList<>();
            for (int i = 0; i < WARM_UP_ROUNDS + ROUNDS; i++) {
                List<String> order = new ArrayList<>(MODES);
                Collections.shuffle(order);
                Map<String, Double> round = new HashMap<>();
                for (String mode : order) {
                    Process jvm = jvms.get(mode);
                    jvm.outputWriter().append(waitEvery + "\n").flush();
                    round.put(mode, Double.valueOf(jvm.inputReader().readLine()));
                }
                rounds.add(round);
            }
            List<Map<String, Double>> kept = rounds.subList(WARM_UP_ROUNDS, rounds.size());
            BiFunction<String, String, Double> ratio = (a, b) -> Measure.median(
                    kept.stream().map(round -> round.get(a) / round.get(b)).toList());
            Measure.print(
                    "%10d %7.0f ns %8.3f %8.3f %9.3f %16.3f",
                    waitEvery,
                    Measure.median(kept.stream()
                            .map(round -> round.get("bare") / LAUNCHES)
                            .toList()),
                    ratio.apply("events", "bare"),
                    ratio.apply("idle", "bare"),
                    ratio.apply("recorded", "bare"),
                    ratio.apply("recorded", "events"));
        }
        jvms.values().forEach(Process::destroy);
    }

    public static void main(String[] arguments) {
        String mode = arguments[0];
        if (mode.equals("idle") || mode.equals("recorded")) {
            Gpu.devices();
        }
        LaunchLoop loop = new LaunchLoop(mode.equals("events"));
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .map(Integer::valueOf)
                .forEach(waitEvery -> {
                    long start = System.nanoTime();
                    if (mode.equals("recorded")) {
                        // The time includes starting the recording and reading its profile.
                        GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
                        loop.run(LAUNCHES, waitEvery);
                        recording.close();
                        assertThat(recording.profile().launches()).isEqualTo(LAUNCHES);
                    } else {
                        loop.run(LAUNCHES, waitEvery);
                    }
                    System.out.println(System.nanoTime() - start);
                });
    }
}
