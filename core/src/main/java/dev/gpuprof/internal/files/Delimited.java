package dev.gpuprof.internal.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/** One line of tab- or comma-separated cells, quoted as spreadsheets do it. */
public final class Delimited {
    private static final Pattern FORMULA = Pattern.compile("^\\s*[=+\\-@]");

    private static final CSVFormat QUOTED =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

    private Delimited() {}

    /** The cells without the spaces round them; empty if the quotes are broken. */
    public static Optional<List<String>> split(String line, char delimiter) {
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
        try (CSVParser parser = CSVParser.parse(line, format)) {
            return Optional.of(parser.stream()
                    .flatMap(CSVRecord::stream)
                    .map(Delimited::strip)
                    .toList());
        } catch (IOException | UncheckedIOException e) {
            return Optional.empty();
        }
    }

    /** Left to itself, the library would also quote an empty first cell, and the # of a unit or a remark. */
    public static String join(List<String> cells, char delimiter) {
        return cells.stream()
                .map(cell -> cell.chars().anyMatch(c -> c == delimiter || c == '"' || c == '\n' || c == '\r')
                        ? QUOTED.format(cell)
                        : cell)
                .collect(Collectors.joining(String.valueOf(delimiter)));
    }

    /** Keeps a spreadsheet from running a user's text as a formula. */
    public static String asText(String cell) {
        return FORMULA.matcher(cell).find() ? "'" + cell : cell;
    }

    private static String strip(String cell) {
        return cell.replace('\u00A0', ' ').strip();
    }
}
