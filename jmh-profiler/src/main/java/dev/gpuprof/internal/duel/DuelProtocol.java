package dev.gpuprof.internal.duel;

import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.stats.TurnTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Commands go to a side's standard input; it answers with tagged lines on its standard output. A record is one line of
 * JSON. Both sides run the coordinator's own classes, so the protocol needs no version. A side halts when its input
 * ends, so none outlives the coordinator, however that dies. This class must not use JMH, which the coordinator lacks.
 */
public final class DuelProtocol {
    public static final String MAIN_CLASS = "dev.gpuprof.internal.duel.Duellist";
    public static final String TAG = "gpuprof-duel ";

    /** With a pattern: answers each {@link Contest}, then {@link #STOP}. */
    public static final String LIST = "list";
    /** Reads a {@link Contest} from its input, and answers {@link #READY}, then a {@link Turn} for each {@link #GO}, until {@link #STOP}. */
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
            return JsonFile.write(this);
        }

        public static Contest decode(String text) {
            return JsonFile.parse(text, Contest.class);
        }
    }

    /**
     * @param calls of the benchmark's method, each of which may stand for several operations
     * @param errors the simulator's findings
     */
    public record Turn(TurnTime time, long calls, TurnCounts counts, List<Finding> errors) {
        String encode() {
            return JsonFile.write(this);
        }

        public static Turn decode(String text) {
            return JsonFile.parse(text, Turn.class);
        }
    }

    /**
     * @param measured the exact metrics, summed over the turn
     * @param notMeasured reasons, by {@link Metric#key}
     */
    public record TurnCounts(List<Metric> measured, Map<String, String> notMeasured) {}

    /**
     * A kernel error.
     *
     * @param cause its kernel and kind, which stay the same when the source is edited
     */
    public record Finding(String cause, String place) {}
}
