package dev.gpuprof;

import dev.gpuprof.internal.recording.ApiEvent;
import dev.gpuprof.internal.shim.RecordView;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Tells a {@link GpuApiListener} that the program is entering or leaving a function of the vendor's API. */
public final class GpuApiCall {
    private final ApiEvent event;

    GpuApiCall(ApiEvent event) {
        this.event = event;
    }

    /** Returns the name of the function, such as {@code clEnqueueReadBuffer}. */
    public String function() {
        return event.function();
    }

    /** Returns true if the function is about to run, and false if it has just returned. */
    public boolean isEntry() {
        return event.isEntry();
    }

    /**
     * Returns a number that is the same on entry and on exit, and that the work submitted by this call reports as its
     * {@link GpuActivity#correlationId()}.
     */
    public long correlationId() {
        return event.correlationId();
    }

    /**
     * Returns the vendor's return code, where 0 means success. It is empty on entry, and on Ascend, whose profiling
     * library reports no codes.
     */
    public OptionalInt returnCode() {
        return event.isEntry() || event.returnCode() == RecordView.NO_RETURN_CODE
                ? OptionalInt.empty()
                : OptionalInt.of(event.returnCode());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuApiCall call && event.equals(call.event);
    }

    @Override
    public int hashCode() {
        return event.hashCode();
    }

    @Override
    public String toString() {
        return (isEntry() ? "enter " : "exit ")
                + function()
                + (returnCode().isPresent() ? " with " + event.returnCode() : "");
    }
}
