package dev.gpuprof;

import dev.gpuprof.internal.recording.ApiEvent;
import dev.gpuprof.internal.shim.RecordView;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The entry into, or the exit from, a function of the vendor's API. */
public final class GpuApiCall {
    private final ApiEvent event;

    GpuApiCall(ApiEvent event) {
        this.event = event;
    }

    public String function() {
        return event.function();
    }

    /** True on entry, false on exit. */
    public boolean isEntry() {
        return event.isEntry();
    }

    /** The same on entry and exit, and in the activities that the call submitted. */
    public long correlationId() {
        return event.correlationId();
    }

    /** The vendor's code, where 0 is success. Empty on entry, and on Ascend, whose vendor gives none. */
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
