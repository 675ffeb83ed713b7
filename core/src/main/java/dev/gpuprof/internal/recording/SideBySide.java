package dev.gpuprof.internal.recording;

import dev.gpuprof.GpuBlock;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.config.Spec;
import dev.gpuprof.internal.stats.RatioInterval;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Times two blocks in alternating turns, so that whatever disturbs one disturbs the other. */
public final class SideBySide {
    private static final int WARM_UP_PAIRS = 5;
    private static final int FEWEST_PAIRS = 10;
    private static final int FEWEST_PAIRS_TO_STOP_EARLY = 30;
    private static final int MOST_PAIRS = 20_000;
    private static final double TIGHT = 1.02;

    private SideBySide() {}

    public static <E extends Exception> RatioInterval compare(
            Session within, GpuBlock<? extends E> baseline, GpuBlock<? extends E> candidate, Duration timeLimit)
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
            return SideBySide.<E>alternate(turn, baseline, candidate, timeLimit.toNanos());
        } finally {
            curtain.abandon();
        }
    }

    private static <E extends Exception> RatioInterval alternate(
            Spec turn, GpuBlock<? extends E> baseline, GpuBlock<? extends E> candidate, long limit) throws E {
        long start = System.nanoTime();
        for (int i = 0; i < WARM_UP_PAIRS && (i == 0 || System.nanoTime() - start < limit / 5); i++) {
            time(turn, baseline, "baseline");
            time(turn, candidate, "candidate");
        }
        Random order = new Random();
        List<Double> ratios = new ArrayList<>();
        for (int nextLook = FEWEST_PAIRS_TO_STOP_EARLY; ; ) {
            if (order.nextBoolean()) {
                double first = time(turn, baseline, "baseline");
                ratios.add(time(turn, candidate, "candidate") / first);
            } else {
                ratios.add(time(turn, candidate, "candidate") / time(turn, baseline, "baseline"));
            }
            boolean isOver =
                    ratios.size() == MOST_PAIRS || (ratios.size() >= FEWEST_PAIRS && System.nanoTime() - start > limit);
            if (isOver || ratios.size() == nextLook) {
                // Stopping depends on the interval's width and not on where it lies, so it favours no verdict.
                RatioInterval interval = RatioInterval.of(ratios, 0.95);
                if (isOver || interval.upper() <= interval.lower() * TIGHT) {
                    return interval;
                }
                nextLook += Math.max(10, nextLook / 10);
            }
        }
    }

    private static <E extends Exception> double time(Spec turn, GpuBlock<E> block, String side) throws E {
        Session session = Session.start(turn, Session.Purpose.PLAIN);
        try {
            block.run();
            session.close();
            long nanos = session.read().allKernels().totalTime().toNanos();
            if (nanos == 0) {
                throw new GpuProfilingException("Nothing to compare: the " + side
                        + " block launched no kernel that took time. Check that it did not fall back to the host.");
            }
            return (double) nanos;
        } finally {
            session.abandon();
        }
    }
}
