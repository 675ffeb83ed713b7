package dev.gpuprof.internal.duel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.internal.results.Metric;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Commands go to a side's standard input; it answers with tagged lines on its standard output. A side halts when its
 * input ends, so none outlives the coordinator, however that dies. This class must not use JMH, which the coordinator lacks.
 */
public final class DuelProtocol {
    public static final String MAIN_CLASS = "dev.gpuprof.internal.duel.Duellist";
    public static final String TAG = "gpuprof-duel ";

    /** With a pattern: answers each {@link Contest}, then {@link #STOP}. */
    public static final String LIST = "list";
    /** With a contest: answers {@link #READY}, then a {@link Turn} for each {@link #GO}, until {@link #STOP}. */
    public static final String RUN = "run";

    public static final String READY = "ready";
    public static final String GO = "go";
    public static final String STOP = "stop";

    private DuelProtocol() {}

    /** A benchmark with one value for each parameter. */
    public record Contest(
            String benchmark, boolean singleShot, Map<String, String> parameters, List<String> jvmArguments) {
        public String id() {
            return benchmark
                    + (parameters.isEmpty()
                            ? ""
                            : new TreeMap<>(parameters).entrySet().toString());
        }

        public String encode() {
            List<String> pairs = parameters.entrySet().stream()
                    .map(pair -> join(List.of(pair.getKey(), pair.getValue())))
                    .toList();
            return join(List.of(benchmark, String.valueOf(singleShot), join(pairs), join(jvmArguments)));
        }

        public static Contest decode(String text) {
            List<String> parts = split(text);
            Map<String, String> parameters = new TreeMap<>();
            split(parts.get(2)).stream()
                    .map(DuelProtocol::split)
                    .forEach(pair -> parameters.put(pair.get(0), pair.get(1)));
            return new Contest(parts.get(0), Boolean.parseBoolean(parts.get(1)), parameters, split(parts.get(3)));
        }
    }

    /**
     * @param nanosPerOperation the kernel time of the median operation; 0 if there is none
     * @param counts the exact metrics, for each operation
     */
    public record Turn(double nanosPerOperation, List<Metric> counts) {
        String encode() {
            Stream<String> encoded = counts.stream()
                    .map(count -> join(List.of(
                            count.scope(),
                            count.name(),
                            count.unit(),
                            count.value().toString(),
                            String.valueOf(count.isLowerBound()))));
            return join(Stream.concat(Stream.of(String.valueOf(nanosPerOperation)), encoded)
                    .toList());
        }

        public static Turn decode(String text) {
            List<String> parts = split(text);
            List<Metric> counts = parts.stream()
                    .skip(1)
                    .map(DuelProtocol::split)
                    .map(each -> new Metric(
                            each.get(0),
                            each.get(1),
                            Metric.Kind.EXACT,
                            each.get(2),
                            new BigDecimal(each.get(3)),
                            Boolean.valueOf(each.get(4)),
                            null))
                    .toList();
            return new Turn(Double.parseDouble(parts.get(0)), counts);
        }
    }

    private static String join(List<String> parts) {
        return parts.stream().map(part -> URLEncoder.encode(part, UTF_8) + ",").collect(Collectors.joining());
    }

    private static List<String> split(String text) {
        String[] parts = text.split(",", -1);
        return Arrays.stream(parts, 0, parts.length - 1)
                .map(part -> URLDecoder.decode(part, UTF_8))
                .toList();
    }
}
