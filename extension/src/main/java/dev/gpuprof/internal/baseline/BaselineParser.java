package dev.gpuprof.internal.baseline;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.backend.Backend;
import dev.gpuprof.internal.backend.Counter;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.files.Delimited;
import dev.gpuprof.internal.files.TextFile;
import dev.gpuprof.internal.profile.Total;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import dev.gpuprof.internal.text.Nearest;
import dev.gpuprof.internal.text.Units;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a baseline as people and spreadsheets save it. It guesses nothing: what is unclear names its line. */
final class BaselineParser {
    private static final long MOST_BYTES = 16L << 20;
    private static final Pattern MERGE_MARKER = Pattern.compile("\"?(<{7}|={7}|>{7}|\\|{7}).*");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,30}(\\.\\d{1,30})?");
    private static final Pattern TOLERANCE = Pattern.compile("±?\\s*(" + NUMBER + ")\\s*%");
    private static final Pattern FORMAT_LINE = Pattern.compile("(?im)^[ \"]*format\"? *([;,])");

    private final Path file;
    private final char delimiter;
    private final Map<String, String> metrics = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, BaselineFile.Line> lines = new LinkedHashMap<>();
    private final Map<String, Integer> lineNumbers = new HashMap<>();
    private final List<String> heading = new ArrayList<>();
    private final List<String> comments = new ArrayList<>();
    private boolean hasVersion;
    private int number;

    private BaselineParser(Path file, String text) {
        this.file = file;
        Matcher savedAsCsv = FORMAT_LINE.matcher(text);
        delimiter = savedAsCsv.find() ? savedAsCsv.group(1).charAt(0) : '\t';
        Stream.of(
                        Arrays.stream(Total.values()).map(Total::label),
                        Stream.of(Metrics.KERNEL_TIME, Metrics.BUSY_TIME),
                        PortableCounters.names().stream())
                .flatMap(names -> names)
                .forEach(name -> metrics.put(name, name));
    }

    static BaselineFile read(Path file) {
        String text = TextFile.read(file, MOST_BYTES);
        BaselineParser parser = new BaselineParser(file, text);
        List<String> all = text.lines().toList();
        // A newer format may have lines that mean nothing to us, so its version is the thing to report.
        parser.forEach(all, line -> {
            if (line.toLowerCase(Locale.ROOT).matches("\\W*format\\W.*") && !isComment(line)) {
                parser.checkVersion(parser.cells(line));
            }
        });
        parser.forEach(all, parser::parse);
        if (!parser.hasVersion) {
            throw new GpuProfilingException(file + ":1: there is no line \"format<TAB>version<TAB>"
                    + BaselineFile.VERSION + "\". Add it, or delete the file and create it again.");
        }
        return new BaselineFile(parser.heading, List.copyOf(parser.lines.values()), parser.comments);
    }

    private void forEach(List<String> all, Consumer<String> visit) {
        for (number = 1; number <= all.size(); number++) {
            visit.accept(all.get(number - 1).strip());
        }
    }

    private static boolean isComment(String line) {
        return line.startsWith("#") || line.startsWith("\"#");
    }

    private void parse(String line) {
        if (MERGE_MARKER.matcher(line).matches()) {
            throw error("there is a merge marker. Resolve the conflict, or take either side and update the baseline");
        }
        if (isComment(line)) {
            comments.add(
                    line.startsWith("#")
                            ? line
                            : String.join(" ", Delimited.split(line, delimiter).orElse(List.of("#" + line)))
                                    .strip());
            return;
        }
        List<String> cells = cells(line);
        List<String> lowerCase =
                cells.stream().map(cell -> cell.toLowerCase(Locale.ROOT)).toList();
        if (cells.isEmpty()) {
            return;
        }
        boolean isHeader = cells.size() >= 3 && Collections.indexOfSubList(BaselineFile.COLUMNS, lowerCase) == 0;
        if (isHeader || lowerCase.get(0).equals("format")) {
            if (lines.isEmpty()) {
                heading.addAll(comments);
                comments.clear();
            }
        } else {
            add(cells);
        }
    }

    private List<String> cells(String line) {
        // An editor may have turned the tabs into spaces.
        String separated = line.indexOf(delimiter) >= 0 ? line : line.replaceAll(" +(?!%)", String.valueOf(delimiter));
        List<String> cells = new ArrayList<>(
                Delimited.split(separated, delimiter).orElseThrow(() -> error("a quote is not closed")));
        cells.removeIf(String::isEmpty);
        return cells;
    }

    private void checkVersion(List<String> cells) {
        if (cells.size() < 3
                || !cells.get(1).equalsIgnoreCase("version")
                || !NUMBER.matcher(cells.get(2)).matches()) {
            throw error("the format line must be \"format<TAB>version<TAB>" + BaselineFile.VERSION + "\"");
        }
        if (new BigDecimal(cells.get(2)).compareTo(BigDecimal.valueOf(BaselineFile.VERSION)) != 0) {
            throw error("format version " + cells.get(2) + " is not known to this gpuprof. Upgrade gpuprof");
        }
        hasVersion = true;
    }

    private void add(List<String> all) {
        List<String> cells = new ArrayList<>(all);
        String remark = "";
        for (int i = 2; i < all.size() && remark.isEmpty(); i++) {
            int sign = all.get(i).indexOf('#');
            if (sign >= 0) {
                remark = String.join(" ", all.subList(i, all.size())).substring(sign);
                cells = new ArrayList<>(all.subList(0, i));
                Stream.of(all.get(i).substring(0, sign).strip())
                        .filter(rest -> !rest.isEmpty())
                        .forEach(cells::add);
            }
        }
        if (cells.size() < 3 || cells.size() > 4) {
            throw error("expected scope, metric, value and an optional tolerance, separated by tabs, but found " + all);
        }
        BaselineFile.Line line = new BaselineFile.Line(
                scope(cells.get(0)),
                metric(cells.get(1)),
                value(cells.get(1), cells.get(2)),
                cells.size() == 4 ? tolerance(cells.get(3)) : null,
                List.copyOf(comments),
                remark);
        comments.clear();
        Integer earlier = lineNumbers.put(line.key(), number);
        if (earlier != null) {
            throw error(line.scope() + " " + line.metric() + " is also on line " + earlier + ". Keep one of them");
        }
        lines.put(line.key(), line);
    }

    private String scope(String cell) {
        if (cell.equalsIgnoreCase(Metric.TOTAL)) {
            return Metric.TOTAL;
        }
        if (!cell.regionMatches(true, 0, Metric.KERNEL, 0, Metric.KERNEL.length())
                || cell.length() == Metric.KERNEL.length()) {
            throw error("the scope \"" + cell + "\" is neither total nor kernel:NAME. Start a comment with #");
        }
        return Metric.KERNEL + cell.substring(Metric.KERNEL.length()).strip();
    }

    private String metric(String cell) {
        String known = metrics.get(cell);
        if (known == null && Backend.ofCounter(cell.toLowerCase(Locale.ROOT)).isEmpty()) {
            throw error("there is no metric \"" + cell + "\"." + Nearest.hint(cell, metrics.keySet())
                    + " Correct or delete the line");
        }
        return known != null ? known : cell;
    }

    private BigDecimal value(String metric, String cell) {
        boolean isWhole = metrics.containsKey(metric)
                && PortableCounters.find(metric(metric)).map(Counter::addsUp).orElse(true);
        // 1.000 is one in English and a thousand in German.
        if (!NUMBER.matcher(cell).matches() || (isWhole && !cell.matches("\\d+(\\.0{1,2})?"))) {
            throw error("the value \"" + cell + "\" is not a plain " + (isWhole ? "whole " : "")
                    + "number. Write digits without separators, exponent or unit");
        }
        return new BigDecimal(cell);
    }

    private BigDecimal tolerance(String cell) {
        Matcher percent = TOLERANCE.matcher(cell.replace('\u202F', ' '));
        if (!percent.matches()) {
            throw error("the tolerance \"" + cell + "\" is not a percentage. Write it like 10%");
        }
        return new BigDecimal(percent.group(1));
    }

    private GpuProfilingException error(String what) {
        return new GpuProfilingException(file + ":" + number + ": " + Units.printable(what) + ".");
    }
}
