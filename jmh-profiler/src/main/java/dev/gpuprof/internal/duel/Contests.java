package dev.gpuprof.internal.duel;

import dev.gpuprof.internal.duel.DuelProtocol.Contest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Lists and runs benchmarks with the build's own JMH. */
final class Contests {
    private static final TimeValue TURN = TimeValue.milliseconds(10);
    private static final int MOST_TURNS = 1_000_000;

    private Contests() {}

    static List<Contest> find(String regex) {
        Map<String, List<BenchmarkListEntry>> byName = BenchmarkList.defaultList()
                .find(
                        OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT),
                        List.of(regex),
                        List.of())
                .stream()
                .collect(Collectors.groupingBy(BenchmarkListEntry::getUsername));
        List<Contest> contests = new ArrayList<>();
        byName.forEach((name, modes) -> {
            BenchmarkListEntry entry = modes.get(0);
            List<String> jvmArguments = Stream.of(
                            entry.getJvmArgsPrepend(), entry.getJvmArgs(), entry.getJvmArgsAppend())
                    .flatMap(arguments -> arguments.orElse(List.of()).stream())
                    .toList();
            boolean singleShot = modes.stream().allMatch(each -> each.getMode() == Mode.SingleShotTime);
            combinations(entry.getParams().orElse(Map.of()))
                    .forEach(values -> contests.add(new Contest(name, singleShot, values, jvmArguments)));
        });
        return contests;
    }

    private static List<Map<String, String>> combinations(Map<String, String[]> parameters) {
        List<Map<String, String>> all = List.of(Map.of());
        for (Map.Entry<String, String[]> parameter : parameters.entrySet()) {
            List<Map<String, String>> longer = new ArrayList<>();
            for (Map<String, String> shorter : all) {
                for (String value : parameter.getValue()) {
                    Map<String, String> values = new TreeMap<>(shorter);
                    values.put(parameter.getKey(), value);
                    longer.add(values);
                }
            }
            // With no value of its own, JMH will say so.
            all = longer.isEmpty() ? all : longer;
        }
        return all;
    }

    // No fork: this JVM has the benchmark's own options, and a host would spend CPU time during the other side's turns.
    static void run(Contest contest) throws RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(contest.benchmark()) + "$")
                .mode(contest.singleShot() ? Mode.SingleShotTime : Mode.AverageTime)
                .forks(0)
                .warmupForks(0)
                .warmupIterations(0)
                .measurementIterations(MOST_TURNS)
                .measurementTime(TURN)
                .timeout(TimeValue.days(1)) // waiting for a turn counts against it
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .addProfiler(TurnTaker.class);
        if (!contest.singleShot()) {
            // Here a batch size only divides the number of operations, and JMH drops the remainder.
            options.measurementBatchSize(1);
        }
        contest.parameters().forEach((name, value) -> options.param(name, value));
        new Runner(options.build()).run();
    }
}
