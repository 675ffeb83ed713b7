package dev.gpuprof;

/**
 * Is told of each call of the vendor's API, on the thread that makes the call. It is not told of the calls that it
 * makes itself. Subscribe one with {@link GpuRecording#onApiCall}.
 *
 * <p><b>A listener can hang the JVM.</b> It runs inside the driver call, where JOCL and JCuda keep Java arrays pinned.
 * Most garbage collectors cannot run until that call returns, so if the heap fills up meanwhile, the thread waits for
 * ever or gets an {@link OutOfMemoryError}. Delivering the call allocates, so even an empty listener is at risk. With
 * those bindings, use G1 on JDK 22 or later, which can collect while arrays are pinned. Or record {@link GpuDomain#API}
 * and use {@link GpuRecording#onActivity}, which reports each call after it has returned and is always safe.
 */
@FunctionalInterface
public interface GpuApiListener {
    /**
     * Runs once before the function and once after it. An exception from here does not reach the caller of the
     * function; it makes {@link GpuRecording#profile()} throw instead.
     */
    void onCall(GpuApiCall call);
}
