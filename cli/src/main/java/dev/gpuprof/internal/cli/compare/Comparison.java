package dev.gpuprof.internal.cli.compare;

import static java.util.Objects.requireNonNull;

import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.internal.cli.Output;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.text.Table;
import dev.gpuprof.internal.text.Units;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of comparing or duelling. Exact values that did not change have no row.
 *
 * @param rows the worst first
 * @param gated how many values could have failed
 */
public record Comparison(List<Row> rows, int inCommon, int gated) {
    // GitHub refuses comments of more than 65,536 characters.
    private static final int MOST_MARKDOWN_ROWS = 150;

    public Comparison {
        rows = rows.stream().sorted(Comparator.comparing(Row::verdict)).toList();
    }

    public static Comparison of(ResultSet base, ResultSet next, Thresholds thresholds) {
        List<Row> rows = new ArrayList<>();
        int inCommon = 0;
        int gated = 0;
        for (Entry old : base.current().values()) {
            Entry now = next.current().get(old.id());
            if (now == null) {
                Entry stale = next.stale().get(old.id());
                rows.add(Row.about(
                        old.id(), Verdict.VANISHED, stale == null ? "it has no new result" : leftOver(stale)));
                continue;
            }
            EntryComparison comparison = new EntryComparison(old, now, thresholds);
            rows.addAll(comparison.rows());
            gated += comparison.gated();
            inCommon++;
        }
        next.current().values().stream()
                .filter(now -> !base.current().containsKey(now.id()))
                .forEach(now -> rows.add(
                        Row.about(now.id(), now.failed() ? Verdict.FAILED : Verdict.NEW, "it is not in the base")));
        Stream.concat(base.stale().values().stream(), next.stale().values().stream())
                .filter(stale -> !base.current().containsKey(stale.id()))
                .forEach(stale -> rows.add(Row.about(
                        stale.id(),
                        isOnBothSides(stale.id(), base, next) ? Verdict.REFUSED : Verdict.NOTED,
                        leftOver(stale))));
        return new Comparison(rows, inCommon, gated);
    }

    // One build whose JVMs paused can look like two. Its first tests must not drop out of the gate unnoticed.
    private static boolean isOnBothSides(String id, ResultSet base, ResultSet next) {
        return base.stale().containsKey(id)
                && (next.current().containsKey(id) || next.stale().containsKey(id));
    }

    private static String leftOver(Entry stale) {
        return "ignored " + stale.file() + ", left from an earlier build of "
                + requireNonNull(stale.run()).started() + "; --mixed-runs accepts it";
    }

    public int exitCode() {
        int worst = rows.isEmpty() ? Main.PASSED : rows.get(0).verdict().exitCode();
        return inCommon == 0 || (gated == 0 && worst == Main.PASSED) ? Main.BAD_INPUT : worst;
    }

    public String summary() {
        if (inCommon == 0) {
            return "Nothing to compare: the two sides have no test or benchmark in common. Check the paths and the back ends.";
        }
        if (gated == 0 && rows.stream().allMatch(row -> row.verdict().exitCode() == Main.PASSED)) {
            return "Nothing to compare: the results in common have no GPU value that is gated. Was -prof gpu on?";
        }
        String counts = rows.stream()
                .filter(row -> row.verdict().compareTo(Verdict.NOTED) < 0)
                .collect(Collectors.groupingBy(Row::verdict, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count ->
                        ", " + count.getValue() + " " + count.getKey().name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
        return (exitCode() == Main.PASSED ? "Passed: " : "Failed: ") + Units.count(gated, "value", "values")
                + " gated in " + Units.count(inCommon, "result", "results") + counts + ".";
    }

    /** Prints the table, writes the Markdown file if one is named, and returns the exit code. */
    public int publish(PrintWriter out, @Nullable Path markdown) {
        out.println(rows.isEmpty() ? summary() : table(rows) + "\n\n" + summary());
        out.flush();
        if (markdown != null) {
            int omitted = Math.max(0, rows.size() - MOST_MARKDOWN_ROWS);
            Output.write(
                    markdown,
                    "### GPU performance\n\n**" + Table.escapeMarkdown(summary()) + "**\n"
                            + (rows.isEmpty()
                                    ? ""
                                    : "\n"
                                            + table(rows.subList(0, rows.size() - omitted))
                                                    .toMarkdown() + "\n")
                            + (omitted == 0 ? "" : "\nAnd " + omitted + " more rows, in the job's log.\n"));
        }
        return exitCode();
    }

    private static Table table(List<Row> rows) {
        Table table = new Table("verdict", "test", "metric", "base", "new", "");
        rows.forEach(row ->
                table.row(row.verdict().label(), row.id(), row.metric(), row.before(), row.after(), row.remark()));
        return table;
    }
}
