package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.cli.Percent;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that compares stored results. */
public final class ComparisonOptions {
    @Option(
            names = "--time-threshold",
            paramLabel = "N%",
            converter = Percent.class,
            description = "A kernel time that grows by more than this is a regression. Separate runs are noisy: "
                    + "prefer duel.")
    private @Nullable Double timeThreshold;

    @Option(
            names = "--counter-threshold",
            paramLabel = "N%",
            converter = Percent.class,
            description = "A hardware counter, or instructions, that gets worse by more than this is a regression.")
    private @Nullable Double counterThreshold;

    @Option(names = "--mixed-runs", description = "Accept files from several builds in one folder.")
    private boolean mixedRuns;

    public Thresholds thresholds() {
        return new Thresholds(timeThreshold, counterThreshold);
    }

    public boolean acceptsMixedRuns() {
        return mixedRuns;
    }
}
