package dev.gpuprof.internal.cli.duel;

import dev.gpuprof.internal.cli.compare.Row;
import dev.gpuprof.internal.cli.compare.Row.Verdict;
import dev.gpuprof.internal.duel.DuelProtocol.Finding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the simulator found in all of one side's turns. */
final class KernelErrors {
    private final Map<String, Set<String>> placesByCause = new TreeMap<>();

    void addAll(List<Finding> findings) {
        findings.forEach(finding -> placesByCause
                .computeIfAbsent(finding.cause(), cause -> new TreeSet<>())
                .add(finding.place()));
    }

    /** An edit moves lines, so an error is new only if its kernel has that kind in more places than the base's. */
    List<Row> compareWith(KernelErrors base, String id) {
        return placesByCause.entrySet().stream()
                .map(error -> {
                    int before = base.placesByCause
                            .getOrDefault(error.getKey(), Set.of())
                            .size();
                    int after = error.getValue().size();
                    return new Row(
                            after > before ? Verdict.REGRESSED : Verdict.NOTED,
                            id,
                            "kernel errors",
                            String.valueOf(before),
                            String.valueOf(after),
                            error.getKey() + " at " + String.join(" and ", error.getValue()));
                })
                .toList();
    }
}
