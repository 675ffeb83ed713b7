package dev.gpuprof.internal.shim;

import com.sun.jna.Pointer;
import dev.gpuprof.GpuDomain;
import java.util.function.Consumer;

/** Drains one recording's native buffer, and holds what recording.h's DrainStatus said. */
public final class DrainStatus {
    private static final int BATCH = 64;

    private final long[] status = new long[7 + GpuDomain.values().length];
    private final long[] batch = new long[BATCH * RecordView.WORDS];
    private final RecordView view = new RecordView(batch, 0);

    /** Returns how many records there were. The view is valid only during the consumer's call. */
    public long drain(int slot, Consumer<RecordView> consumer) {
        NativeShim.drain(slot, status);
        Pointer records = new Pointer(status[0]);
        long count = status[1];
        for (long first = 0; first < count; first += BATCH) {
            int size = (int) Math.min(BATCH, count - first);
            records.read(first * RecordView.BYTES, batch, 0, size * RecordView.WORDS);
            for (int i = 0; i < size; i++) {
                view.moveTo(batch, i);
                consumer.accept(view);
            }
        }
        return count;
    }

    public long awaited() {
        return status[2];
    }

    public long outstanding() {
        return status[3];
    }

    /** How many launches ran, if the filters passed none. */
    public long launchesAllRejected() {
        return status[4];
    }

    public long hostWaits() {
        return status[5];
    }

    public long progress() {
        return status[6];
    }

    public long overflowed(GpuDomain domain) {
        return status[7 + domain.ordinal()];
    }
}
