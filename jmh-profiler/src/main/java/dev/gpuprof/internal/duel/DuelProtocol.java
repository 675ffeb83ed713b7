package dev.gpuprof.internal.duel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.stats.TurnTime;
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
     * @param calls of the benchmark's method, each of which may stand for several operations
     * @param errors the simulator's findings
     */
    public record Turn(TurnTime time, long calls, TurnCounts counts, List<Finding> errors) {
        String encode() {
            return join(Stream.of(
                    time.typicalNanos(),
                    time.nanos(),
                    time.operations(),
                    calls,
                    counts.encode(),
                    join(errors.stream().map(error -> join(Stream.of(error.cause(), error.place()))))));
        }

        public static Turn decode(String text) {
            List<String> parts = split(text);
            TurnTime time = new TurnTime(
                    Double.parseDouble(parts.get(0)), Double.parseDouble(parts.get(1)), Long.parseLong(parts.get(2)));
            List<Finding> errors = rows(parts.get(5))
                    .map(each -> new Finding(each.get(0), each.get(1)))
                    .toList();
            return new Turn(time, Long.parseLong(parts.get(3)), TurnCounts.decode(parts.get(4)), errors);
        }
    }

    /**
     * @param measured the exact metrics, summed over the turn
     * @param notMeasured reasons, by {@link Metric#key}
     */
    public record TurnCounts(List<Metric> measured, Map<String, String> notMeasured) {
        private String encode() {
            return join(Stream.of(
                    join(measured.stream()
                            .map(count -> join(Stream.of(
                                    count.scope(), count.name(), count.unit(), count.value(), count.isLowerBound())))),
                    join(notMeasured.entrySet().stream().map(why -> join(Stream.of(why.getKey(), why.getValue()))))));
        }

        private static TurnCounts decode(String text) {
            List<String> parts = split(text);
            List<Metric> measured = rows(parts.get(0))
                    .map(each -> new Metric(
                            each.get(0),
                            each.get(1),
                            Metric.Kind.EXACT,
                            each.get(2),
                            new BigDecimal(each.get(3)),
                            Boolean.valueOf(each.get(4)),
                            null))
                    .toList();
            return new TurnCounts(
                    measured, rows(parts.get(1)).collect(Collectors.toMap(each -> each.get(0), each -> each.get(1))));
        }
    }

    /**
     * A kernel error.
     *
     * @param cause its kernel and kind, which stay the same when the source is edited
     */
    public record Finding(String cause, String place) {}

    private static Stream<List<String>> rows(String text) {
        return split(text).stream().map(DuelProtocol::split);
    }

    private static String join(Stream<?> parts) {
        return join(parts.map(String::valueOf).toList());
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
