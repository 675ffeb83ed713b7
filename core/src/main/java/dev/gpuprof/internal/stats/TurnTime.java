package dev.gpuprof.internal.stats;

/**
 * The kernel time of one turn of one side.
 *
 * @param typicalNanos that of its median operation; 0 if it ran no kernel
 * @param nanos that of all its operations
 */
public record TurnTime(double typicalNanos, double nanos, long operations) {
    public static TurnTime ofOneCall(double nanos) {
        return new TurnTime(nanos, nanos, 1);
    }

    double meanNanos() {
        return nanos / operations;
    }
}
