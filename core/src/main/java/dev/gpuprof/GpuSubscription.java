package dev.gpuprof;

import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps a listener of a {@link GpuRecording} subscribed, until either the subscription or the recording is closed. */
public final class GpuSubscription implements AutoCloseable {
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Runnable unsubscribe;

    GpuSubscription(Runnable unsubscribe) {
        this.unsubscribe = unsubscribe;
    }

    /**
     * Unsubscribes the listener. It does not wait for work that is still running, so call
     * {@link GpuRecording#profile()} first if a consumer must get all activities. Closing twice is harmless.
     */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            unsubscribe.run();
        }
    }
}
