package dev.gpuprof.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.compare.Judge;
import dev.gpuprof.internal.cli.compare.ResultSet;
import dev.gpuprof.internal.cli.compare.Rules;
import dev.gpuprof.internal.config.Spec;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.recording.Session;
import dev.gpuprof.internal.results.Outcome;
import dev.gpuprof.internal.results.Results;
import dev.gpuprof.internal.results.ResultsFolder;
import dev.gpuprof.internal.results.Runs;
import dev.gpuprof.testkernels.LaunchLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Time and retained memory of gpuprof compare, at 1,000 and 10,000 results; and the time of gpuprof report. */
final class Scaling {
    private Scaling() {}

    static void measure() throws IOException {
        Profile small = record(20);
        for (int count : new int[] {1000, 1000, 10_000}) {
            Path base = write("scaling-base-" + count, count, small);
            Path next = write("scaling-new-" + count, count, small);
            long before = usedHeap();
            long start = System.nanoTime();
            List<ResultSet> sets = List.of(ResultSet.read(base, false), ResultSet.read(next, false));
            assertThat(Judge.compare(sets.get(0), sets.get(1), Rules.NONE).inCommon())
                    .isEqualTo(count);
            double seconds = (System.nanoTime() - start) / 1e9;
            try {
                Measure.print(
                        "%5d results: %.2f s, %.0f MB retained",
                        sets.get(0).current().size(), seconds, (usedHeap() - before) / 1e6);
            } finally {
                java.lang.ref.Reference.reachabilityFence(sets);
            }
        }
    }

    static void report() throws IOException {
        for (int events : new int[] {20, 2000}) {
            Path folder = write("report-" + events, 1000, record(events));
            Path page = Path.of("target", "report.html");
            long start = System.nanoTime();
            Measure.jvm(dev.gpuprof.internal.cli.Main.class, "report", folder.toString(), "-o", page.toString())
                    .run()
                    .succeeded();
            Measure.print(
                    "1000 results of %4d events: %.1f s, a page of %.0f MB",
                    events, (System.nanoTime() - start) / 1e9, Files.size(page) / 1e6);
        }
    }

    private static Profile record(int launches) {
        Session session = Session.start(Spec.DEFAULTS, Session.Purpose.PLAIN);
        new LaunchLoop(false).run(launches, 20);
        session.close();
        return session.read();
    }

    private static Path write(String name, int count, Profile profile) throws IOException {
        Path folder = Path.of("target", name);
        for (int i = 0; i < count; i++) {
            Results.Subject subject = new Results.Subject("test", "Test#number" + i, "number" + i, false);
            ResultsFolder.write(folder, Results.of(subject, Runs.now(folder, Runs.started()), profile, Outcome.PASSED));
        }
        return folder;
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
