package dev.gpuprof;

import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps a listener subscribed until it, or its recording, is closed. */
public final class GpuSubscription implements AutoCloseable {
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Runnable unsubscribe;

    GpuSubscription(Runnable unsubscribe) {
        this.unsubscribe = unsubscribe;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            unsubscribe.run();
        }
    }
}
