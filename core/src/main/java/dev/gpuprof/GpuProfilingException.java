package dev.gpuprof;

/** A value was not measured, or gpuprof cannot do what was asked. The message gives cause and remedy. */
public final class GpuProfilingException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    public GpuProfilingException(String message) {
        super(message);
    }

    public GpuProfilingException(String message, Throwable cause) {
        super(message, cause);
    }
}
