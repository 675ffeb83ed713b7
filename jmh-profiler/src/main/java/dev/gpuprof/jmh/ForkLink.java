package dev.gpuprof.jmh;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.files.TextFile;
import dev.gpuprof.internal.results.Runs;
import dev.gpuprof.internal.settings.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Joins the host and its forks. JMH swallows a fork's failure to make a profiler, and exits with 0 after a profiler's
 * exception in one. So each fork leaves its verdict in a file, and the host, whose exception does end the run, reads it.
 */
final class ForkLink {
    private static final String VERDICT_FILE = "dev.gpuprof.jmh.verdict";
    private static final String RUN_STARTED = "dev.gpuprof.jmh.started";
    private static final String FORK_NUMBER = "dev.gpuprof.jmh.fork";
    private static final String EARLIER_FORK_FAILED = "dev.gpuprof.jmh.failed";
    private static final String FINE = "fine";

    // Shared, in case the profiler was added under both its names.
    private static @Nullable Path verdictFile;

    // JMH goes on to the next fork after one that threw, and only leaves out the callback for its end.
    private final Map<String, Integer> forksBegun = new HashMap<>();
    private final Map<String, Integer> forksDone = new HashMap<>();

    Collection<String> jvmOptions(BenchmarkParams benchmark) {
        List<String> options = new ArrayList<>();
        // A benchmark with its own jvmArgs inherits nothing from the host.
        for (Setting setting : Setting.values()) {
            String value = System.getProperty(setting.key());
            String prefix = "-D" + setting.key() + "=";
            if (value != null && benchmark.getJvmArgs().stream().noneMatch(own -> own.startsWith(prefix))) {
                options.add(prefix + value);
            }
        }
        options.add("-D" + VERDICT_FILE + "=" + verdictFile());
        options.add("-D" + RUN_STARTED + "=" + Runs.started());
        int begun = forksBegun.getOrDefault(benchmark.id(), 0);
        options.add("-D" + FORK_NUMBER + "=" + (begun - benchmark.getWarmupForks()));
        options.add("-D" + EARLIER_FORK_FAILED + "=" + (forksDone.getOrDefault(benchmark.id(), 0) < begun));
        return options;
    }

    void beforeFork(BenchmarkParams benchmark) {
        forksBegun.merge(benchmark.id(), 1, Integer::sum);
        write(verdictFile(), "");
    }

    void afterFork(BenchmarkParams benchmark) {
        forksDone.merge(benchmark.id(), 1, Integer::sum);
        String verdict = TextFile.read(verdictFile(), 1 << 20);
        if (!verdict.equals(FINE)) {
            throw new GpuProfilingException("-prof gpu failed in " + benchmark.getBenchmark() + ". "
                    + (verdict.isEmpty()
                            ? "The fork never ran the profiler. Check its output, and its class path."
                            : verdict));
        }
    }

    /** Returns false if there is no host to tell, as with -f 0. */
    static boolean tellHost(@Nullable String failure) {
        String file = System.getProperty(VERDICT_FILE);
        if (file != null) {
            write(Path.of(file), Objects.requireNonNullElse(failure, FINE));
        }
        return file != null;
    }

    static String runStarted() {
        return Objects.requireNonNullElseGet(System.getProperty(RUN_STARTED), Runs::started);
    }

    /** From 0; negative for a warm-up fork. */
    static int forkNumber() {
        return Integer.getInteger(FORK_NUMBER, 0);
    }

    /** True also without forks. */
    static boolean isFirstFork(BenchmarkParams benchmark) {
        return System.getProperty(FORK_NUMBER) == null || forkNumber() == -benchmark.getWarmupForks();
    }

    /** Whether this is the last fork, and all before it ended well. */
    static boolean completes(BenchmarkParams benchmark) {
        return forkNumber() >= benchmark.getForks() - 1 && !Boolean.getBoolean(EARLIER_FORK_FAILED);
    }

    private static synchronized Path verdictFile() {
        if (verdictFile == null) {
            try {
                verdictFile = Files.createTempFile("gpuprof-fork", ".txt");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            verdictFile.toFile().deleteOnExit();
        }
        return verdictFile;
    }

    private static void write(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
