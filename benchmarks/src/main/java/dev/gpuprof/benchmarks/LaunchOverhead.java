package dev.gpuprof.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/**
 * What a launch costs in each {@link Use}. One live JVM for each takes short turns in random order, so that a change in
 * the machine's speed falls on all of them.
 */
final class LaunchOverhead {
    private static final int WARM_UP_ROUNDS = 6;
    private static final int ROUNDS = 7;
    // A process keeps the luck of its memory layout, which is worth a few percent.
    private static final int SETS_OF_JVMS = 3;

    private LaunchOverhead() {}

    /** @param names of drivers; none means all */
    static void measure(List<String> names) throws IOException {
        for (Driver driver : Driver.values()) {
            if (names.isEmpty() || names.contains(driver.name().toLowerCase(Locale.ROOT))) {
                print(driver, rounds(driver));
            }
        }
    }

    private static List<Map<Use, Double>> rounds(Driver driver) throws IOException {
        List<Map<Use, Double>> rounds = new ArrayList<>();
        for (int set = 0; set < SETS_OF_JVMS; set++) {
            Map<Use, Process> jvms = new EnumMap<>(Use.class);
            try {
                for (Use use : Use.values()) {
                    jvms.put(use, start(driver, use));
                }
                for (int i = -WARM_UP_ROUNDS; i < ROUNDS; i++) {
                    Map<Use, Double> round = round(jvms);
                    if (i >= 0) {
                        rounds.add(round);
                    }
                }
            } finally {
                jvms.values().forEach(Process::destroy);
            }
        }
        return rounds;
    }

    private static Process start(Driver driver, Use use) throws IOException {
        return driver.setUp(Measure.jvm(LaunchingJvm.class, driver.name(), use.name()))
                .property("gpuprof.resultsDir", Path.of("target", "benchmark-results"))
                .property("jmh.ignoreLock", true)
                .builder()
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** The nanoseconds of a launch in each use. */
    private static Map<Use, Double> round(Map<Use, Process> jvms) throws IOException {
        Map<Use, Double> nanos = new EnumMap<>(Use.class);
        List<Map.Entry<Use, Process>> order = new ArrayList<>(Map.copyOf(jvms).entrySet());
        Collections.shuffle(order);
        for (Map.Entry<Use, Process> jvm : order) {
            jvm.getValue().outputWriter(UTF_8).append('\n').flush();
            String line = jvm.getValue()
                    .inputReader(UTF_8)
                    .lines()
                    .filter(each -> each.startsWith("turn "))
                    .findFirst()
                    .orElseThrow(() -> new IOException("The JVM for " + jvm.getKey() + " has ended."));
            nanos.put(jvm.getKey(), Double.valueOf(line.substring("turn ".length())));
        }
        return nanos;
    }

    private static void print(Driver driver, List<Map<Use, Double>> rounds) {
        Measure.print("%-26s %9s %10s %13s %15s", driver, "ns", "over bare", "over by hand", "ns past by hand");
        for (Use use : Use.values()) {
            Measure.print(
                    "%-26s %9.0f %10.3f %13.3f %15.0f",
                    use.label,
                    median(rounds, use, use, (own, same) -> own),
                    median(rounds, use, use.bare(), (own, bare) -> own / bare),
                    median(rounds, use, use.byHand(), (own, byHand) -> own / byHand),
                    median(rounds, use, use.byHand(), (own, byHand) -> own - byHand));
        }
    }

    private static double median(List<Map<Use, Double>> rounds, Use use, Use other, DoubleBinaryOperator relation) {
        return Measure.median(rounds.stream()
                .map(round -> relation.applyAsDouble(requireNonNull(round.get(use)), requireNonNull(round.get(other))))
                .toList());
    }
}
