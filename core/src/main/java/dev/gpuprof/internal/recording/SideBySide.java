package dev.gpuprof.internal.recording;

import dev.gpuprof.GpuBlock;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.config.Spec;
import dev.gpuprof.internal.stats.PairedTimes;
import dev.gpuprof.internal.stats.RatioInterval;
import dev.gpuprof.internal.stats.TurnTime;
import java.time.Duration;
import java.util.Random;
import java.util.Set;

/** Times two blocks in alternating turns, so that whatever disturbs one disturbs the other. */
public final class SideBySide {
    private static final int WARM_UP_PAIRS = 5;
    private static final int FEWEST_PAIRS = 10;
    private static final int MOST_PAIRS = 20_000;
    private static final double TIGHT = 1.01;
    private static final double CONFIDENCE = 0.95;

    private SideBySide() {}

    /** @param limitInDoubt takes the place of the time limit while slow calls leave the result in doubt */
    public static <E extends Exception> RatioInterval compare(
            Session within,
            GpuBlock<? extends E> baseline,
            GpuBlock<? extends E> candidate,
            Duration timeLimit,
            Duration limitInDoubt)
            throws E {
        within.requireOpen();
        if (timeLimit.isNegative()) {
            throw new IllegalArgumentException("The time limit " + timeLimit + " is negative.");
        }
        // The name and device filters still apply. Counters would distort the times.
        Spec turn = Spec.DEFAULTS.with(draft -> {
            draft.domains.retainAll(Set.of(GpuDomain.KERNEL));
            draft.kernelFilter = within.spec().kernelFilter();
            draft.device = within.spec().device();
            draft.timeout = within.timeout();
            draft.activityLimit = 0;
            draft.flushPeriod = Duration.ofSeconds(1);
        });
        Session curtain = Session.start(turn.with(draft -> draft.device = null), Session.Purpose.EXCLUSIVE);
        try {
            return SideBySide.<E>alternate(turn, baseline, candidate, timeLimit.toNanos(), limitInDoubt.toNanos());
        } finally {
            curtain.abandon();
        }
    }

    private static <E extends Exception> RatioInterval alternate(
            Spec turn, GpuBlock<? extends E> baseline, GpuBlock<? extends E> candidate, long limit, long limitInDoubt)
            throws E {
        long start = System.nanoTime();
        for (int i = 0; i < WARM_UP_PAIRS && (i == 0 || System.nanoTime() - start < limit / 5); i++) {
            time(turn, baseline, "baseline");
            time(turn, candidate, "candidate");
        }
        Random order = new Random();
        PairedTimes times = new PairedTimes();
        int nextLook = FEWEST_PAIRS;
        boolean wasLate = false;
        for (int pairs = 1; ; pairs++) {
            if (order.nextBoolean()) {
                times.add(time(turn, baseline, "baseline"), time(turn, candidate, "candidate"));
            } else {
                TurnTime first = time(turn, candidate, "candidate");
                times.add(time(turn, baseline, "baseline"), first);
            }
            long elapsed = System.nanoTime() - start;
            if (pairs == MOST_PAIRS || (pairs >= FEWEST_PAIRS && elapsed > limitInDoubt)) {
                return times.estimate(CONFIDENCE).interval();
            }
            boolean isLate = pairs >= FEWEST_PAIRS && elapsed > limit;
            boolean mayStop = isLate || PairedTimes.hasSeenRareCalls(pairs, elapsed, limit);
            if (mayStop && (pairs >= nextLook || isLate != wasLate)) {
                // Stopping depends on the interval's width and not on where it lies, so it favours no verdict.
                PairedTimes.Estimate estimate = times.estimate(CONFIDENCE);
                RatioInterval interval = estimate.interval();
                if (!estimate.isInDoubt() && (isLate || interval.upper() <= interval.lower() * TIGHT)) {
                    return interval;
                }
                nextLook = pairs + Math.max(10, pairs / 4);
                wasLate = isLate;
            }
        }
    }

    private static <E extends Exception> TurnTime time(Spec turn, GpuBlock<E> block, String side) throws E {
        Session session = Session.start(turn, Session.Purpose.PLAIN);
        try {
            block.run();
            session.close();
            long nanos = session.read().allKernels().totalTime().toNanos();
            if (nanos == 0) {
                throw new GpuProfilingException("Nothing to compare: the " + side
                        + " block launched no kernel that took time. Check that it did not fall back to the host.");
            }
            return TurnTime.ofOneCall((double) nanos);
        } finally {
            session.abandon();
        }
    }
}
