package dev.gpuprof;

import static java.util.Objects.requireNonNull;

import dev.gpuprof.internal.recording.Session;
import dev.gpuprof.internal.recording.SideBySide;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Owns all the work that the process submits, from any thread, while it is open. Several can be open at once, and
 * each gets exactly its own result. Any thread may use one.
 */
public final class GpuRecording implements AutoCloseable {
    private static final Duration COMPARISON_TIME = Duration.ofMillis(2500);

    private final Supplier<Session> session;

    GpuRecording(Supplier<Session> session) {
        this.session = session;
    }

    /**
     * Opens a recording. For OpenCL, the first one must start before the program's first OpenCL call.
     *
     * @throws GpuProfilingException with every error of {@link GpuConfig#validate()}, or if the config cannot run
     *     beside the open recordings, which are left untouched
     */
    public static GpuRecording start(GpuConfig config) {
        Session started = Session.start(config.spec, Session.Purpose.PLAIN);
        return new GpuRecording(() -> started);
    }

    /**
     * What has been recorded so far, after waiting for it to finish. It also works after {@link #close()}.
     *
     * @throws GpuProfilingException if capture is broken, a listener threw, or work makes no progress in time
     */
    public GpuProfile profile() {
        return new GpuProfile(session.get().read());
    }

    /**
     * Profiles the block alone, in a nested recording with the same config, whose launches count from 1. This
     * recording sees the block too.
     */
    public <E extends Exception> GpuProfile measure(GpuBlock<E> block) throws E {
        Session nested = session.get().startNested();
        try {
            block.run();
        } finally {
            nested.close();
        }
        return new GpuProfile(nested.read());
    }

    /**
     * Compares the kernel time of two blocks. It warms both up, then runs them many times in random order, for 2.5
     * seconds, or less if the interval is tight after 1,000 pairs. While a few slow calls leave the result in doubt, it
     * goes on for up to 10 seconds. A slow call must come at least twice to count. Open recordings leave these runs out.
     */
    public <E extends Exception> GpuComparison compare(GpuBlock<? extends E> baseline, GpuBlock<? extends E> candidate)
            throws E {
        return new GpuComparison(SideBySide.<E>compare(
                session.get(), baseline, candidate, COMPARISON_TIME, COMPARISON_TIME.multipliedBy(4)));
    }

    /**
     * As {@link #compare(GpuBlock, GpuBlock)}, with a time limit that holds even in doubt. It takes at least ten pairs and,
     * up to 20,000 pairs, at least a quarter of the time, so a longer limit sees rarer calls.
     */
    public <E extends Exception> GpuComparison compare(
            GpuBlock<? extends E> baseline, GpuBlock<? extends E> candidate, Duration timeLimit) throws E {
        return new GpuComparison(SideBySide.<E>compare(session.get(), baseline, candidate, timeLimit, timeLimit));
    }

    /**
     * Hears the functions of {@link GpuConfig#withApiFunctions}, or all if the config names none. With a binding that
     * pins arrays, such as JOCL or JCuda, this can hang the JVM; {@link GpuApiListener} says how to avoid that.
     */
    public GpuSubscription onApiCall(GpuApiListener listener) {
        requireNonNull(listener);
        return new GpuSubscription(session.get().onApiCall(event -> listener.onCall(new GpuApiCall(event))));
    }

    /**
     * Streams activities as they are drained, with no limit, in the order in which they end. The consumer runs on
     * gpuprof's thread or a reader's, and cannot read this recording. What it throws surfaces on reading.
     */
    public GpuSubscription onActivity(Consumer<GpuActivity> consumer) {
        requireNonNull(consumer);
        return new GpuSubscription(session.get().onActivity(activity -> consumer.accept(new GpuActivity(activity))));
    }

    /** Stops recording, without waiting for the device. Closing twice is harmless. */
    @Override
    public void close() {
        session.get().close();
    }
}
