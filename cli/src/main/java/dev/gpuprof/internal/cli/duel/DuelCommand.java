package dev.gpuprof.internal.cli.duel;

import static java.util.Objects.requireNonNull;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.cli.command.Percent;
import dev.gpuprof.internal.cli.compare.Comparison;
import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.duel.DuelProtocol;
import dev.gpuprof.internal.duel.DuelProtocol.Contest;
import dev.gpuprof.internal.text.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** gpuprof duel. */
@Command(
        name = "duel",
        description =
                "Runs two builds of the same JMH benchmarks in turns of 10 ms. Gates counts exactly, and gpu.time by a threshold.",
        footer = "  gpuprof duel main/benchmarks.jar target/benchmarks.jar Gemm --threshold 5%%")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class DuelCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(index = "0", paramLabel = "BASE_CLASSPATH", description = "The benchmarks before the change, with JMH.")
    private String baseClassPath;

    @Parameters(index = "1", paramLabel = "NEW_CLASSPATH", description = "The benchmarks after the change, with JMH.")
    private String nextClassPath;

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "BENCHMARK_REGEX",
            description = "Which ones; all by default.")
    private String regex = ".*";

    @Option(
            names = "--threshold",
            paramLabel = "N%",
            converter = Percent.class,
            description = "The slowdown allowed; 5%% by default.")
    private double threshold = 5;

    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            description = "The most to spend on turns for one benchmark; 15s by default.")
    private String timeLimit = "15s";

    @Option(names = "--timeout", paramLabel = "TIME", description = "When a silent JVM counts as hung; 60s by default.")
    private String timeout = "60s";

    @Option(
            names = "--jvm-arg",
            paramLabel = "ARG",
            description = "An option for both JVMs, as in --jvm-arg=-Xmx2g. Repeatable.")
    private List<String> jvmArguments = new ArrayList<>();

    @Option(names = "--markdown", paramLabel = "FILE", description = "Also write a summary for a pull request.")
    private @Nullable Path markdown;

    @Override
    public Integer call() throws InterruptedException {
        try {
            Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new GpuProfilingException(
                    "BENCHMARK_REGEX \"" + regex + "\" is not a regular expression: " + e.getDescription() + ".", e);
        }
        Duration limit = duration("--time-limit", timeLimit);
        Build base = new Build("base", baseClassPath, jvmArguments, duration("--timeout", timeout));
        Build next = new Build("new", nextClassPath, jvmArguments, base.patience());
        Map<String, Contest> before;
        Map<String, Contest> after;
        try (Side ofBase = base.startListing(regex);
                Side ofNext = next.startListing(regex)) {
            before = contests(ofBase);
            after = contests(ofNext);
        }
        List<Row> rows = new ArrayList<>();
        before.keySet().stream()
                .filter(id -> !after.containsKey(id))
                .forEach(id -> rows.add(Row.about(id, Verdict.VANISHED, "the new build lacks it")));
        after.keySet().stream()
                .filter(id -> !before.containsKey(id))
                .forEach(id -> rows.add(Row.about(id, Verdict.NEW, "the base lacks it")));
        List<String> inCommon =
                before.keySet().stream().filter(after::containsKey).toList();
        int gated = 0;
        for (int i = 0; i < inCommon.size(); i++) {
            String id = inCommon.get(i);
            tell("[" + (i + 1) + "/" + inCommon.size() + "] " + Units.printable(id));
            try (Side ofBase = base.startDuelling(requireNonNull(before.get(id)));
                    Side ofNext = next.startDuelling(requireNonNull(after.get(id)))) {
                Comparison outcome = new Duel(id, threshold, limit, this::tell).fight(ofBase, ofNext);
                tell("  " + outcome.summary());
                rows.addAll(outcome.rows());
                gated += outcome.gated();
            } catch (GpuProfilingException e) {
                String message = String.valueOf(e.getMessage());
                tell("  " + message);
                rows.add(Row.about(
                        id, Verdict.REFUSED, message.lines().findFirst().orElse("")));
            }
        }
        return new Comparison(rows, inCommon.size(), gated)
                .publish(command.commandLine().getOut(), markdown);
    }

    private static Map<String, Contest> contests(Side listing) throws InterruptedException {
        Map<String, Contest> contests = new TreeMap<>();
        for (String message = listing.receive(); !message.equals(DuelProtocol.STOP); message = listing.receive()) {
            Contest contest = Contest.decode(message);
            contests.put(contest.id(), contest);
        }
        return contests;
    }

    private static Duration duration(String option, String text) {
        return Units.parseDuration(text)
                .orElseThrow(() -> new GpuProfilingException(
                        "Bad value \"" + text + "\" for " + option + ". Give a time such as 30s."));
    }

    private void tell(String progress) {
        command.commandLine().getErr().println(progress);
        command.commandLine().getErr().flush();
    }
}
