package dev.gpuprof.internal.cli.report;

import dev.gpuprof.internal.cli.report.Finding.Place;
import dev.gpuprof.internal.cli.report.Finding.Problem;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a kernel's counters and errors show. docs/report.md states the rules. */
final class KernelFindings {
    private static final int WARP = 32;
    private static final int SECTOR_BYTES = 32;
    private static final int BYTES_PER_PASS = 128;
    private static final int SECTORS_FOR_FLOATS = 4;
    // A coalesced but misaligned float4 takes 17.
    private static final int SECTORS_FOR_ANY_TYPE = 17;
    private static final String CONFLICTS = "shared.bankConflicts";
    private static final String DIVERGENT = "branches.divergent";
    private static final Map<String, String> FIXES_OF_BUGS = Map.of(
            "out-of-bounds", "Compare the index with the buffer's size. Guard the work-items beyond the data's end.",
            "data race", "Put a barrier between the write and the other access, or use an atomic operation.",
            "barrier divergence", "Move the barrier out of the branch or loop, so that the whole group reaches it.",
            "use of an uninitialised",
                    "Write every element before it is read. Shared (local) memory does not start at zero.");

    private record Line(int source, int number, Map<String, Long> counts) {
        double count(String counter) {
            return counts.getOrDefault(counter, 0L);
        }
    }

    private final ResultFile.KernelDetail kernel;
    private final Values values;
    private final List<Line> lines = new ArrayList<>();
    private final List<Finding> found = new ArrayList<>();

    KernelFindings(ResultFile.KernelDetail kernel, Values values) {
        this.kernel = kernel;
        this.values = values;
        for (int i = 0; i < kernel.sources().size(); i++) {
            int source = i;
            kernel.sources().get(i).lines().forEach((number, counts) -> lines.add(new Line(source, number, counts)));
        }
    }

    List<Finding> all() {
        for (ResultFile.Bug bug : kernel.errors()) {
            String evidence =
                    "Found: " + bug.what() + (bug.otherLine() == null ? "." : ", with line " + bug.otherLine() + ".");
            Finding finding = Problem.KERNEL_ERROR.in(kernel.name(), evidence, place(bug.source(), bug.line(), null));
            found.add(FIXES_OF_BUGS.entrySet().stream()
                    .filter(fix -> bug.what().startsWith(fix.getKey()))
                    .findAny()
                    .map(fix -> finding.withFix(fix.getValue()))
                    .orElse(finding));
        }
        uncoalesced("load");
        uncoalesced("store");
        bankConflicts();
        divergence();
        return found;
    }

    // Judged line by line where there are lines: a total would hide one bad access among good ones.
    private void uncoalesced(String access) {
        String prefix = "global." + access + ".";
        if (lines.isEmpty()) {
            double quotient = total(prefix + "sectors") / total(prefix + "requests");
            double perRequest = Double.isNaN(quotient) ? total(prefix + "sectorsPerRequest") : quotient;
            double needed = total(prefix + "bytes") / SECTOR_BYTES / total(prefix + "requests");
            if (Double.isNaN(needed) ? perRequest > SECTORS_FOR_ANY_TYPE : isScattered(perRequest, needed)) {
                reportScattered(access, perRequest, needed, null);
            }
            return;
        }
        double allSectors = lines.stream()
                .mapToDouble(line -> line.count(prefix + "sectors"))
                .sum();
        for (Line line : lines) {
            double sectors = line.count(prefix + "sectors");
            double requests = line.count(prefix + "requests");
            double needed = line.count(prefix + "bytes") / SECTOR_BYTES / requests;
            if (sectors >= allSectors / 10 && isScattered(sectors / requests, needed)) {
                reportScattered(
                        access, sectors / requests, needed, place(line.source(), line.number(), prefix + "sectors"));
            }
        }
    }

    // The first test spares a warp in which only a few work-items are active.
    private static boolean isScattered(double perRequest, double needed) {
        return perRequest > SECTORS_FOR_FLOATS && perRequest >= 2 * needed;
    }

    private void reportScattered(String access, double perRequest, double needed, @Nullable Place place) {
        String evidence = "A warp's " + access + " touches " + Units.number(perRequest) + " sectors of 32 bytes, where "
                + (Double.isNaN(needed)
                        ? "adjacent floats take 4."
                        : Units.number(Math.ceil(needed)) + " would hold its data.");
        found.add(Problem.UNCOALESCED.in(kernel.name(), evidence, place));
    }

    private void bankConflicts() {
        double passes = (total("shared.load.bytes") + total("shared.store.bytes")) / BYTES_PER_PASS;
        double extra = total(CONFLICTS);
        if (extra > 0 && extra >= passes / 4) {
            String evidence = "Shared memory takes " + Units.number(extra) + " extra passes, on top of the "
                    + Units.number(passes) + " that its bytes need.";
            found.add(Problem.BANK_CONFLICTS.in(kernel.name(), evidence, hottest(CONFLICTS)));
        }
    }

    private void divergence() {
        double warps = total("workItems") / WARP;
        // The warp at the edge of the active work-items must split: once in a launch, and once for each barrier.
        double barriers = total("barriers");
        double unavoidable = total("launches") + barriers;
        double splits = total(DIVERGENT);
        if (splits - unavoidable > warps / 2) {
            String evidence = Units.number(warps) + " warps split " + Units.number(splits) + " times, which is "
                    + Units.number(splits / warps) + " times each. A warp that splits runs both paths in turn.";
            found.add(Problem.DIVERGENCE.in(kernel.name(), evidence, hottest(DIVERGENT)));
        }
    }

    private double total(String counter) {
        return values.number(Metric.scopeOf(kernel.name()), counter);
    }

    private @Nullable Place hottest(String counter) {
        return lines.stream()
                .max(Comparator.comparingDouble(line -> line.count(counter)))
                .map(line -> place(line.source(), line.number(), counter))
                .orElse(null);
    }

    private @Nullable Place place(int source, int line, @Nullable String counter) {
        if (line < 1 || source < 0 || source >= kernel.sources().size()) {
            return null;
        }
        return kernel.sources()
                .get(source)
                .text()
                .lines()
                .skip(line - 1L)
                .findFirst()
                .map(code -> new Place(source, line, code.strip(), counter))
                .orElse(null);
    }
}
