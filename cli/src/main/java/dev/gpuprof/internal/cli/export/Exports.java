package dev.gpuprof.internal.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.internal.cli.compare.Direction;
import dev.gpuprof.internal.cli.compare.Entry;
import dev.gpuprof.internal.files.Delimited;
import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Uncertainty;
import dev.gpuprof.internal.text.Units;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** Neither Bencher nor github-action-benchmark reads JMH's secondary metrics, so each gets its own format. */
final class Exports {
    private static final int LONGEST_BENCHER_NAME = 1024;
    private static final int LONGEST_BENCHER_MEASURE = 64;

    private record Value(Entry entry, Metric metric) {
        String subject() {
            return entry.id() + metric.kernel().map(kernel -> " / " + kernel).orElse("");
        }
    }

    private final List<Value> values;

    /** Leaves out what a service would mistake for a whole measurement: failed tests, and lower bounds. */
    Exports(Collection<Entry> entries) {
        values = entries.stream()
                .filter(entry -> !entry.failed())
                .flatMap(entry -> entry.metrics().stream()
                        .filter(metric -> !metric.isLowerBound())
                        .map(metric -> new Value(entry, metric)))
                .toList();
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    String csv() {
        StringBuilder text = new StringBuilder("test,kernel,metric,value,unit,uncertainty,kind,device\r\n");
        for (Value each : values) {
            OptionalDouble error = Uncertainty.of(each.metric());
            List<String> cells = List.of(
                    each.entry().id(),
                    each.metric().kernel().orElse(""),
                    each.metric().name(),
                    Units.plain(each.metric().value()),
                    each.metric().unit(),
                    error.isPresent() ? Units.number(error.getAsDouble()) : "",
                    each.metric().kind().name().toLowerCase(Locale.ROOT),
                    String.join("; ", each.entry().devices()));
            text.append(Delimited.join(cells.stream().map(Delimited::asText).toList(), ','))
                    .append("\r\n");
        }
        return text.toString();
    }

    /** The action takes one direction for each file. Empty if no metric has this one. */
    Optional<String> githubBenchmark(boolean biggerIsBetter) {
        List<Map<String, Object>> items = new ArrayList<>();
        for (Value each : values) {
            if ((Direction.of(each.metric()) == Direction.HIGHER_IS_BETTER) == biggerIsBetter) {
                Map<String, Object> item = new LinkedHashMap<>();
                item.put("name", each.subject() + " " + each.metric().name());
                item.put("unit", each.metric().unit());
                item.put("value", each.metric().value());
                Uncertainty.of(each.metric()).ifPresent(error -> item.put("range", "± " + Units.number(error)));
                each.entry().devices().stream()
                        .reduce((a, b) -> a + "; " + b)
                        .ifPresent(devices -> item.put("extra", devices));
                items.add(item);
            }
        }
        return items.isEmpty() ? Optional.empty() : Optional.of(JsonFile.write(items) + "\n");
    }

    String bencher(int version) {
        Map<String, Map<String, Object>> measures = new LinkedHashMap<>();
        for (Value each : values) {
            Map<String, Object> measure = new LinkedHashMap<>();
            double value = each.metric().value().doubleValue();
            measure.put("value", each.metric().value());
            Uncertainty.of(each.metric()).ifPresent(error -> {
                measure.put("lower_value", value - error);
                measure.put("upper_value", value + error);
            });
            measures.computeIfAbsent(shortened(each.subject(), LONGEST_BENCHER_NAME), name -> new LinkedHashMap<>())
                    .put(shortened(slug(each.metric()), LONGEST_BENCHER_MEASURE), measure);
        }
        Map<String, Object> document = new LinkedHashMap<>();
        measures.forEach((name, own) -> document.put(
                name, version == 0 ? own : List.of(new TreeMap<>(Map.of("parameters", Map.of(), "measures", own)))));
        return JsonFile.write(document) + "\n";
    }

    // A Bencher measure has one unit, and a test's kernel time is in another than a benchmark's.
    private static String slug(Metric metric) {
        String unit = metric.kind() == Metric.Kind.TIME ? metric.baseUnit() : "";
        String words = String.join("-", "gpu", metric.name(), unit, metric.isPerOperation() ? "per-op" : "");
        return words.replaceAll("([a-z])([A-Z])", "$1-$2")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-")
                .replaceFirst("-$", "");
    }

    private static String shortened(String name, int mostBytes) {
        if (name.getBytes(UTF_8).length <= mostBytes) {
            return name;
        }
        String start = name.replaceAll("[^ -~]", "_");
        return start.substring(0, Math.min(start.length(), mostBytes - 9)) + "-"
                + HexFormat.of().toHexDigits(name.hashCode());
    }
}
