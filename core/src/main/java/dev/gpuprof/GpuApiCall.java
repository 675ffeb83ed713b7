package dev.gpuprof;

import dev.gpuprof.internal.recording.ApiEvent;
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

    /** The vendor's code, where 0 is success. Empty on entry. */
    public OptionalInt returnCode() {
        return event.isEntry() ? OptionalInt.empty() : OptionalInt.of(event.returnCode());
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
        return isEntry() ? "enter " + function() : "exit " + function() + " with " + event.returnCode();
    }
}
