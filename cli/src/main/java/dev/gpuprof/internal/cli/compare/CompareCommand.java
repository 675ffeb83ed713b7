package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.cli.command.Output;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** gpuprof compare. */
@Command(
        name = "compare",
        description = "Compares two runs. Exact counts fail when they get worse; times fail only with a threshold.",
        preprocessor = ArgumentFiles.class,
        footer = {
            "  gpuprof compare main-results target/gpuprof --markdown summary.md",
            "  gpuprof compare main-results target/gpuprof @options.txt"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class CompareCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(index = "0", paramLabel = "BASE", description = "A results folder, or JMH's JSON file.")
    private Path base;

    @Parameters(index = "1", paramLabel = "NEW", description = "The same, for the new code.")
    private Path next;

    @Mixin
    private ComparisonOptions options;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Also write a summary for a pull request.")
    private @Nullable Path markdown;

    @Override
    public Integer call() {
        Stream.ofNullable(markdown).forEach(file -> Output.refuseOverwriting(file, base, next));
        Rules rules = options.rules();
        return Judge.compare(ResultSet.read(base, rules.mixedRuns()), ResultSet.read(next, rules.mixedRuns()), rules)
                .publish(command.commandLine().getOut(), markdown);
    }
}
