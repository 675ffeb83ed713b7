package dev.gpuprof;

/**
 * A piece of code for {@link GpuRecording#measure} or {@link GpuRecording#compare} to run.
 *
 * @param <E> the checked exception that the code may throw
 */
@FunctionalInterface
public interface GpuBlock<E extends Exception> {
    /** Runs the code. It need not wait for the work that it submits, since gpuprof does that. */
    void run() throws E;
}
