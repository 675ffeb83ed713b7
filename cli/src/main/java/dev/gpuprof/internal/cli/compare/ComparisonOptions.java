package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.cli.command.Percent;
import dev.gpuprof.internal.text.Excerpt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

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

    @Option(
            names = "--ignore",
            paramLabel = "METRIC",
            description = "Never fail on this metric, such as builds or api.*. Repeatable.")
    private List<String> ignored = new ArrayList<>();

    @Option(
            names = "--tolerance",
            paramLabel = "METRIC=N%",
            description = "Let this metric get worse by so much. Repeatable.")
    private List<String> tolerances = new ArrayList<>();

    @Option(
            names = "--accept",
            paramLabel = "TEST_REGEX",
            description = "The changes of these tests are intended. Repeatable.")
    private List<String> accepted = new ArrayList<>();

    @Option(names = "--strict", description = "Also fail on what was not measured, was skipped, or failed in the base.")
    private boolean strict;

    public Rules rules() {
        Map<String, Double> percents = new LinkedHashMap<>();
        for (String tolerance : tolerances) {
            int sign = tolerance.lastIndexOf('=');
            try {
                percents.put(
                        MetricNames.of(tolerance.substring(0, Math.max(0, sign)).strip()),
                        new Percent().convert(tolerance.substring(sign + 1).strip()));
            } catch (TypeConversionException e) {
                sign = -1;
            }
            if (sign < 1) {
                throw new GpuProfilingException("Bad value \"" + Excerpt.line(tolerance)
                        + "\" for --tolerance. Write it like allocatedBytes=5%.");
            }
        }
        return new Rules(
                new Thresholds(timeThreshold, counterThreshold),
                ignored.stream().map(MetricNames::of).toList(),
                percents,
                accepted.stream().map(ComparisonOptions::acceptance).toList(),
                strict,
                mixedRuns);
    }

    private static Rules.Acceptance acceptance(String regex) {
        if (regex.isBlank()) {
            throw new GpuProfilingException("--accept is empty. Name a test, as in --accept SolverTest#converges.");
        }
        try {
            return Rules.Acceptance.of(regex);
        } catch (PatternSyntaxException e) {
            throw new GpuProfilingException(
                    "--accept \"" + Excerpt.line(regex) + "\" is not a regular expression: " + e.getDescription() + ".",
                    e);
        }
    }
}
