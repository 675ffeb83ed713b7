package dev.gpuprof;

/**
 * Says that a value was not measured, or that gpuprof cannot do what was asked. The message gives the cause and the
 * remedy.
 */
public final class GpuProfilingException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message says what went wrong and what to do about it. */
    public GpuProfilingException(String message) {
        super(message);
    }

    /** Creates an exception with such a message, and with the failure that led to it. */
    public GpuProfilingException(String message, Throwable cause) {
        super(message, cause);
    }
}
