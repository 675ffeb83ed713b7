package dev.gpuprof.internal.baseline;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The line that names a baseline's columns. A spreadsheet's user may have moved them, and added others. */
record Header(List<String> names) {
    static final Header USUAL = new Header(BaselineFile.COLUMNS);

    /** Whether these cells are a header at all. */
    boolean isOne() {
        return lowerCase().containsAll(BaselineFile.COLUMNS.subList(0, 3));
    }

    /** Whether it has our columns in our order, whatever empty cells align them. */
    boolean isUsual() {
        List<String> named =
                lowerCase().stream().filter(name -> !name.isEmpty()).toList();
        return named.equals(BaselineFile.COLUMNS) || named.equals(BaselineFile.COLUMNS.subList(0, 3));
    }

    boolean has(String column) {
        return lowerCase().contains(column);
    }

    boolean repeatsAColumn() {
        List<String> lowerCase = lowerCase();
        return BaselineFile.COLUMNS.stream().anyMatch(name -> lowerCase.indexOf(name) != lowerCase.lastIndexOf(name));
    }

    boolean startsWithExtraColumn() {
        return !BaselineFile.COLUMNS.contains(lowerCase().get(0));
    }

    /** A row's scope, metric, value and tolerance. */
    List<String> ours(List<String> row) {
        List<String> lowerCase = lowerCase();
        return BaselineFile.COLUMNS.stream()
                .map(name -> cell(row, lowerCase.indexOf(name)))
                .toList();
    }

    /** A row's cells in the other columns. */
    List<String> extras(List<String> row) {
        List<String> lowerCase = lowerCase();
        return IntStream.range(0, names.size())
                .filter(column -> !BaselineFile.COLUMNS.contains(lowerCase.get(column)))
                .mapToObj(column -> cell(row, column))
                .toList();
    }

    /** A row's cells past the last column. */
    List<String> beyond(List<String> row) {
        return row.subList(Math.min(names.size(), row.size()), row.size());
    }

    private static String cell(List<String> row, int column) {
        return column >= 0 && column < row.size() ? row.get(column) : "";
    }

    private List<String> lowerCase() {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }
}
