package dev.gpuprof.internal.duel;

import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.internal.config.Spec;
import dev.gpuprof.internal.duel.DuelProtocol.TurnCounts;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.recording.Session;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each turn of a side counts that add up over the turns. */
final class TurnCounter {
    private static final String LEAKED = Metric.keyOfTotal(Metrics.LEAKED_BYTES);
    private static final String PEAK = Metric.keyOfTotal(Metrics.PEAK_BYTES);
    /** A turn's own values of these depend on where it happens to start and end. */
    private static final Set<String> NO_SUMS = Set.of(LEAKED, PEAK);

    // Follows buffers through all turns, so that one released in a later turn is no leak.
    private final Session buffers = Session.start(
            Spec.DEFAULTS.with(draft -> {
                draft.domains.retainAll(Set.of(GpuDomain.MEMORY));
                draft.activityLimit = 0;
                draft.flushPeriod = Duration.ofSeconds(1);
            }),
            Session.Purpose.PLAIN);
    private BigDecimal held = BigDecimal.ZERO;

    /** Its leaked bytes are how many more are held than after the last turn, which may be negative. Its peak is that of all turns so far. */
    TurnCounts count(Profile turn) {
        Metrics metrics = new Metrics(turn);
        List<Metric> counts = new ArrayList<>(metrics.measured());
        counts.removeIf(metric -> metric.kind() != Metric.Kind.EXACT || NO_SUMS.contains(metric.key()));
        Map<String, String> notMeasured = new HashMap<>(metrics.notMeasured());

        Metrics allTurns = new Metrics(buffers.read());
        for (Metric metric : allTurns.measured()) {
            if (metric.key().equals(LEAKED)) {
                counts.add(exact(metric, metric.value().subtract(held)));
                held = metric.value();
            } else if (metric.key().equals(PEAK)) {
                counts.add(metric);
            }
        }
        allTurns.notMeasured().forEach((key, why) -> {
            if (NO_SUMS.contains(key)) {
                notMeasured.put(key, why);
            }
        });

        // A turn in which nothing happened has the blind spots of every back end, and not only of the benchmark's.
        return turn.seen(GpuActivity.Kind.values()) == 0
                ? new TurnCounts(
                        counts.stream().map(each -> exact(each, each.value())).toList(), Map.of())
                : new TurnCounts(counts, notMeasured);
    }

    private static Metric exact(Metric like, BigDecimal value) {
        return new Metric(like.scope(), like.name(), Metric.Kind.EXACT, like.unit(), value, null, null);
    }

    void close() {
        buffers.abandon();
    }
}
