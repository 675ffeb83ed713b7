package dev.gpuprof;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An error or a warning that {@link GpuConfig#validate()} found in a config. */
public final class GpuProblem {
    private final boolean error;
    private final String message;

    GpuProblem(boolean error, String message) {
        this.error = error;
        this.message = message;
    }

    /** Returns true for an error, which makes {@link GpuRecording#start} throw, and false for a warning. */
    public boolean isError() {
        return error;
    }

    /** Returns what is wrong and how to correct it. */
    public String message() {
        return message;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuProblem that && error == that.error && message.equals(that.message);
    }

    @Override
    public int hashCode() {
        return Objects.hash(error, message);
    }

    @Override
    public String toString() {
        return (error ? "error: " : "warning: ") + message;
    }
}
