package dev.gpuprof;

/**
 * Code to measure.
 *
 * @param <E> what it may throw
 */
@FunctionalInterface
public interface GpuBlock<E extends Exception> {
    void run() throws E;
}
