package dev.gpuprof.internal.cli.compare;

import static dev.gpuprof.internal.cli.Samples.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Cli;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/**
 * A model of a suite on a library that builds a kernel, and uploads a table for it, at first use. Each side runs the
 * tests in a random order, and names its cases as the extension would.
 */
class RandomSuitesTest extends Comparing {
    private static final List<String> OWN = List.of(
            "bytesFromDevice",
            "copiesToDevice",
            "copiesFromDevice",
            "filledBytes",
            "workItems",
            "api.clFinish",
            "bytesToDevice",
            "allocatedBytes",
            "leakedBytes",
            "builds");

    private record Case(
            String method,
            boolean hasId,
            int number,
            Map<String, Long> counts,
            Set<Integer> kernels,
            Set<String> errors) {}

    @BeforeTry
    void makeFolder() throws IOException {
        temp = Files.createTempDirectory("suites");
    }

    @AfterTry
    void deleteFolder() throws IOException {
        try (Stream<Path> files = Files.walk(temp)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }

    private static List<Case> suite(Random random) {
        List<Case> suite = new ArrayList<>();
        for (int method = 1 + random.nextInt(4); method > 0; method--) {
            boolean hasIds = random.nextInt(3) > 0;
            for (int number = 1 + random.nextInt(3); number > 0; number--) {
                Map<String, Long> counts = new TreeMap<>();
                // Few values, so that tests often have equal counts.
                OWN.forEach(name -> counts.put(name, random.nextInt(4) == 0 ? 64L : 0));
                counts.put("launches", 1L + random.nextInt(2));
                suite.add(new Case(
                        "T#m" + method,
                        hasIds,
                        number,
                        counts,
                        new TreeSet<>(List.of(random.nextInt(3), random.nextInt(3))),
                        new TreeSet<>(random.nextInt(5) == 0 ? Set.of("old") : Set.of())));
            }
        }
        return suite;
    }

    private Path run(List<Case> suite, Random random, Case failing) throws IOException {
        List<Case> order = new ArrayList<>(suite);
        Collections.shuffle(order, random);
        // Cases without ids come in the order of their source. PairingTest has those whose source was reordered.
        Map<String, Deque<Case>> unnamed = suite.stream()
                .filter(each -> !each.hasId())
                .collect(Collectors.groupingBy(Case::method, Collectors.toCollection(ArrayDeque::new)));
        order.replaceAll(
                each -> each.hasId() ? each : unnamed.get(each.method()).remove());
        Set<Integer> built = new HashSet<>();
        Map<String, Integer> positions = new HashMap<>();
        List<String> results = new ArrayList<>();
        for (Case each : order) {
            Map<String, Long> counts = new TreeMap<>(each.counts());
            List<String> metrics = new ArrayList<>();
            for (int kernel : each.kernels()) {
                metrics.add(kernel("k" + kernel, each.counts().get("launches")));
                if (built.add(kernel)) {
                    counts.merge("builds", 1L, Long::sum);
                    Stream.of("allocatedBytes", "leakedBytes", "bytesToDevice")
                            .forEach(name -> counts.merge(name, 100L << kernel, Long::sum));
                }
            }
            counts.put(
                    "launches", each.counts().get("launches") * each.kernels().size());
            counts.forEach((name, value) -> metrics.add(count(name, value)));
            String id = each.method()
                    + (each.hasId()
                            ? "[" + each.number() + "]"
                            : " #" + positions.merge(each.method(), 1, Integer::sum));
            String errors = each.errors().stream()
                    .map(error -> "'" + error + "':'an error'")
                    .collect(Collectors.joining(","));
            String result = with(
                    "'unstableId':" + !each.hasId() + ",'kernelErrors':{" + errors + "}",
                    result(id, metrics.toArray(String[]::new)));
            results.add(each == failing ? ended("failed", "Boom", result) : result);
        }
        return folder(results.toArray(String[]::new));
    }

    @Property(tries = 300, seed = "1")
    void aMereReorderingAlwaysPasses(@ForAll Random random) throws IOException {
        List<Case> suite = suite(random);

        compare(0, run(suite, random, null), run(suite, random, null), "--strict");
    }

    @Property(tries = 600, seed = "2")
    void aPlantedRegressionNeverPasses(@ForAll Random random) throws IOException {
        List<Case> suite = suite(random);
        Path base = run(suite, random, null);
        Case victim = suite.get(random.nextInt(suite.size()));
        Case failing = null;
        switch (random.nextInt(8)) {
            case 0 -> victim.counts().merge("launches", 1L, Long::sum);
            case 1 -> victim.errors().add("new");
            case 2 -> failing = victim;
            case 3 -> suite.removeIf(each -> each == victim);
            default ->
                victim.counts().merge(OWN.get(random.nextInt(OWN.size())), random.nextBoolean() ? 1L : 64, Long::sum);
        }

        Cli outcome = Cli.run("compare", base, run(suite, random, failing));

        assertThat(outcome.exitCode()).as("%s", outcome).isIn(suite.isEmpty() ? List.of(2) : List.of(1, 2));
    }
}
