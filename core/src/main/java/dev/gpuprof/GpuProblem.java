package dev.gpuprof;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One finding of {@link GpuConfig#validate()}. */
public final class GpuProblem {
    private final boolean error;
    private final String message;

    GpuProblem(boolean error, String message) {
        this.error = error;
        this.message = message;
    }

    /** An error stops {@link GpuRecording#start}; a warning does not. */
    public boolean isError() {
        return error;
    }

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
