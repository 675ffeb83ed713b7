package dev.gpuprof.internal.results;

import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.KernelError;
import dev.gpuprof.internal.profile.SourceLine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sorts a kernel's counts and errors by the text that holds their lines, as a results file has them. */
final class KernelSources {
    private static final class Text {
        final SourceLine anyLine;
        final Map<Integer, Map<String, Long>> lines = new TreeMap<>();
        final Map<Integer, Map<String, Long>> inCallees = new TreeMap<>();
        final List<Integer> body = new ArrayList<>();

        Text(SourceLine anyLine) {
            this.anyLine = anyLine;
        }
    }

    private final Kernel kernel;
    private final Map<List<Integer>, Text> texts = new LinkedHashMap<>();

    KernelSources(Kernel kernel) {
        this.kernel = kernel;
        // The kernel's own text comes before those of its helpers.
        kernel.body().stream()
                .sorted(Comparator.comparingInt(SourceLine::source).thenComparingInt(SourceLine::number))
                .forEach(line -> textOf(line).body.add(line.number()));
        for (String counter : kernel.counterNames()) {
            if (!kernel.isRatio(counter)) {
                kernel.lines(counter).forEach((line, count) -> put(textOf(line).lines, line, counter, count));
                kernel.linesInCallees(counter)
                        .forEach((line, count) -> put(textOf(line).inCallees, line, counter, count));
            }
        }
        for (KernelError error : kernel.errors()) {
            textOf(error.line());
            error.otherLine().ifPresent(this::textOf);
        }
    }

    private static void put(Map<Integer, Map<String, Long>> counts, SourceLine line, String counter, long count) {
        counts.computeIfAbsent(line.number(), number -> new LinkedHashMap<>()).put(counter, count);
    }

    private Text textOf(SourceLine line) {
        return texts.computeIfAbsent(List.of(line.file(), line.source()), ids -> new Text(line));
    }

    List<ResultFile.Source> all() {
        return texts.values().stream()
                .map(text -> new ResultFile.Source(
                        text.anyLine.program(),
                        text.lines,
                        text.anyLine.fileName().isEmpty() ? null : text.anyLine.fileName(),
                        text.inCallees.isEmpty() ? null : text.inCallees,
                        text.body.isEmpty() ? null : text.body))
                .toList();
    }

    List<ResultFile.Bug> bugs() {
        List<Text> order = List.copyOf(texts.values());
        return kernel.errors().stream()
                .map(error -> new ResultFile.Bug(
                        error.what(),
                        order.indexOf(textOf(error.line())),
                        error.line().number(),
                        error.otherLine().map(SourceLine::number).orElse(null),
                        error.otherLine()
                                .map(this::textOf)
                                .filter(other -> !other.equals(textOf(error.line())))
                                .map(order::indexOf)
                                .orElse(null),
                        error.advice().isEmpty() ? null : error.advice(),
                        kernel.profile().ignores(error) ? Boolean.TRUE : null))
                .toList();
    }
}
