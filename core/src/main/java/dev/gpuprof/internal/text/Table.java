package dev.gpuprof.internal.text;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A table for a terminal or for Markdown. Cells may hold any text. */
public final class Table {
    private static final int LONGEST_CELL = 400;
    /** A longer cell sticks out of its column, so that it does not pad every row. */
    private static final int WIDEST_COLUMN = 120;

    private static final Pattern NUMERIC = Pattern.compile("[-+]?\\d[\\d.]*(%| \\S{1,5})?|-|");
    private static final Pattern MARKDOWN_SIGNS = Pattern.compile("[\\\\`*_\\[\\]<>|~&$@#!]");

    private final List<List<String>> rows = new ArrayList<>();

    public Table(List<String> headings) {
        row(headings);
    }

    public Table(String... headings) {
        this(List.of(headings));
    }

    public void row(List<String> cells) {
        rows.add(cells.stream()
                .map(cell -> Excerpt.cut(Units.printable(cell), LONGEST_CELL))
                .toList());
    }

    public void row(String... cells) {
        row(List.of(cells));
    }

    public boolean isEmpty() {
        return rows.size() == 1;
    }

    /** Columns of numbers are aligned right. There is no line break at the end. */
    @Override
    public String toString() {
        int columns = rows.get(0).size();
        int[] widths = new int[columns];
        boolean[] numeric = new boolean[columns];
        for (int i = 0; i < columns; i++) {
            int column = i;
            widths[i] = rows.stream()
                    .mapToInt(row -> row.get(column).length())
                    .filter(width -> width <= WIDEST_COLUMN)
                    .max()
                    .orElse(0);
            numeric[i] = rows.stream().skip(1).allMatch(row -> NUMERIC.matcher(row.get(column))
                    .matches());
        }
        StringJoiner lines = new StringJoiner("\n");
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < columns; i++) {
                String padding = " ".repeat(Math.max(0, widths[i] - row.get(i).length()));
                line.append("  ").append(numeric[i] ? padding + row.get(i) : row.get(i) + padding);
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines.toString();
    }

    public String toMarkdown() {
        List<String> lines = new ArrayList<>();
        rows.forEach(row ->
                lines.add(row.stream().map(Table::escapeMarkdown).collect(Collectors.joining(" | ", "| ", " |"))));
        lines.add(1, "|" + "---|".repeat(rows.get(0).size()));
        return String.join("\n", lines);
    }

    public static String escapeMarkdown(String text) {
        return MARKDOWN_SIGNS.matcher(Units.printable(text)).replaceAll("\\\\$0");
    }
}
