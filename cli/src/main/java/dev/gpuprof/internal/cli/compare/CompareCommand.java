package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.cli.Output;
import dev.gpuprof.internal.cli.Percent;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** gpuprof compare. */
@Command(
        name = "compare",
        description = "Compares two runs. Exact counts fail when they get worse; times fail only with a threshold.",
        footer = "  gpuprof compare main-results target/gpuprof --markdown summary.md")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class CompareCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(index = "0", paramLabel = "BASE", description = "A results folder, or JMH's JSON file.")
    private Path base;

    @Parameters(index = "1", paramLabel = "NEW", description = "The same, for the new code.")
    private Path next;

    @Option(
            names = "--time-threshold",
            paramLabel = "N%",
            converter = Percent.class,
            description = "Fail if a kernel time grows by more than this. Separate runs are noisy: prefer duel.")
    private @Nullable Double timeThreshold;

    @Option(
            names = "--counter-threshold",
            paramLabel = "N%",
            converter = Percent.class,
            description = "Fail if a hardware counter, or instructions, gets worse by more than this.")
    private @Nullable Double counterThreshold;

    @Option(names = "--mixed-runs", description = "Accept files from several builds in one folder.")
    private boolean mixedRuns;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Also write a summary for a pull request.")
    private @Nullable Path markdown;

    @Override
    public Integer call() {
        Stream.ofNullable(markdown).forEach(file -> Output.refuseOverwriting(file, base, next));
        Thresholds thresholds = new Thresholds(timeThreshold, counterThreshold);
        return Comparison.of(ResultSet.read(base, mixedRuns), ResultSet.read(next, mixedRuns), thresholds)
                .publish(command.commandLine().getOut(), markdown);
    }
}
