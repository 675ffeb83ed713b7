package dev.gpuprof.internal.baseline;

import dev.gpuprof.internal.files.Delimited;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.text.Units;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A baseline's lines, with the comments that people wrote.
 *
 * @param heading the comments above the format line
 * @param ending the comments below the last line
 */
record BaselineFile(List<String> heading, List<Line> lines, List<String> ending) {
    static final int VERSION = 1;
    static final List<String> COLUMNS = List.of("scope", "metric", "value", "tolerance");

    static final BaselineFile EMPTY = new BaselineFile(
            List.of("# A gpuprof baseline. Cells are separated by tabs; a tolerance looks like 10%."),
            List.of(),
            List.of());

    /**
     * @param tolerance in percent
     * @param comments those above it
     * @param remark the comment at its end, or nothing
     */
    record Line(
            String scope,
            String metric,
            BigDecimal value,
            @Nullable BigDecimal tolerance,
            List<String> comments,
            String remark) {
        /** People may write a metric in any case. */
        String key() {
            return Metric.key(scope, metric.toLowerCase(Locale.ROOT));
        }
    }

    String toText() {
        List<String> text = new ArrayList<>(heading);
        text.add(String.join("\t", COLUMNS));
        text.add("format\tversion\t" + VERSION);
        for (Line line : lines.stream()
                .sorted(Comparator.comparing(Line::scope).thenComparing(Line::metric))
                .toList()) {
            text.addAll(line.comments());
            String tolerance = line.tolerance() == null ? "" : Units.plain(line.tolerance()) + "%";
            text.add(Delimited.join(
                            List.of(line.scope(), line.metric(), Units.plain(line.value()), tolerance, line.remark()),
                            '\t')
                    .stripTrailing());
        }
        text.addAll(ending);
        return String.join("\n", text) + "\n";
    }
}
