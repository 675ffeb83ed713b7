package dev.gpuprof.internal.duel;

import static java.util.Objects.requireNonNull;

import dev.gpuprof.GpuActivity;
import dev.gpuprof.internal.config.Spec;
import dev.gpuprof.internal.config.Validation;
import dev.gpuprof.internal.duel.DuelProtocol.Finding;
import dev.gpuprof.internal.duel.DuelProtocol.Turn;
import dev.gpuprof.internal.duel.DuelProtocol.TurnCounts;
import dev.gpuprof.internal.profile.Activity;
import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.recording.Session;
import dev.gpuprof.internal.stats.TurnTime;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/** Makes each JMH iteration one turn: it parks before the iteration, and records it. */
public final class TurnTaker implements InternalProfiler {
    private String report = DuelProtocol.READY;
    private @Nullable Session session;
    private @Nullable TurnCounter counter;
    private int iterations;
    private boolean stopping;

    /** For JMH. */
    public TurnTaker() {}

    @Override
    public String getDescription() {
        return "Takes turns for gpuprof duel";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        iterations++;
        if (stopping) {
            return;
        }
        Validation.of(Spec.DEFAULTS).throwErrors(); // probes now, and not in a turn
        Coordinator.send(report);
        try {
            stopping = Coordinator.nextCommand().equals(DuelProtocol.STOP);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        if (stopping) {
            Optional.ofNullable(counter).ifPresent(TurnCounter::close);
            endAfterNext(iteration);
        } else {
            if (counter == null) {
                counter = new TurnCounter();
            }
            session = Session.start(
                    Spec.DEFAULTS.with(draft -> draft.flushPeriod = Duration.ofSeconds(1)), Session.Purpose.BENCHMARK);
        }
    }

    @Override
    @SuppressWarnings("rawtypes") // JMH's signature
    public Collection<? extends Result> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        if (!stopping) {
            requireNonNull(session).close();
            // JMH counts a whole batch as one call. Builds with batches of different sizes must still compare.
            long operations = Math.max(1, result.getMetadata().getAllOps()) * iteration.getBatchSize();
            report = turn(session.read(), operations, benchmark).encode();
        }
        return List.of();
    }

    private Turn turn(Profile profile, long operations, BenchmarkParams benchmark) {
        long calls = Math.max(1, operations / benchmark.getOpsPerInvocation());
        profile.requireNothingLost();
        TurnCounts counts = requireNonNull(counter).count(profile);
        TurnTime untimed = new TurnTime(0, 0, operations);
        if (!profile.hasDeviceActivity()) {
            return new Turn(untimed, calls, counts, List.of());
        }
        Kernel all = profile.allKernels();
        if (!all.isSimulated()) {
            return new Turn(time(profile, operations, benchmark), calls, counts, List.of());
        }
        all.requireAllCounted();
        List<Finding> errors = profile.kernelErrors().stream()
                .map(error -> new Finding(
                        error.what() + " in kernel \"" + error.kernel() + "\"",
                        error.line().toString()))
                .toList();
        return new Turn(untimed, calls, counts, errors);
    }

    private static TurnTime time(Profile profile, long operations, BenchmarkParams benchmark) {
        Kernel all = profile.allKernels();
        double nanos = (double) all.totalTime().toNanos();
        long calls = operations / benchmark.getOpsPerInvocation();
        boolean canSplit = benchmark.getThreads() == 1
                && calls > 0
                && all.launches() % calls == 0
                && profile.omittedActivities() == 0;
        double median =
                canSplit && all.launches() > 0 ? medianCall(profile, (int) calls) / benchmark.getOpsPerInvocation() : 0;
        return new TurnTime(median > 0 ? median : nanos / operations, nanos, operations);
    }

    // A turn's mean is at the mercy of one pre-empted kernel.
    private static double medianCall(Profile profile, int calls) {
        List<Activity> launches = profile.activities().stream()
                .filter(each -> each.kind() == GpuActivity.Kind.KERNEL)
                .toList();
        long[] nanos = new long[calls];
        for (int i = 0; i < launches.size(); i++) {
            nanos[i / (launches.size() / calls)] +=
                    launches.get(i).endNanos() - launches.get(i).startNanos();
        }
        Arrays.sort(nanos);
        return (nanos[(calls - 1) / 2] + nanos[calls / 2]) / 2.0;
    }

    /** JMH cannot be told to stop, and runs a trial's tear-down only in what it believes is the last iteration. */
    private void endAfterNext(IterationParams iteration) {
        for (Class<?> type = iteration.getClass(); type != null; type = type.getSuperclass()) {
            try {
                Field count = type.getDeclaredField("count");
                count.setAccessible(true);
                count.setInt(iteration, iterations + 1);
                return;
            } catch (ReflectiveOperationException e) {
                // It is declared further up.
            }
        }
        System.exit(0);
    }
}
