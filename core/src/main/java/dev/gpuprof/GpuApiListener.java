package dev.gpuprof;

/**
 * Hears API calls, on the thread that makes them. Calls that the listener makes itself are not heard.
 *
 * <p><b>A listener can hang the JVM.</b> It runs inside the driver call, where JOCL and JCuda keep Java arrays pinned.
 * Most collectors cannot run until that call returns, so if the heap fills up meanwhile, the thread waits for ever or
 * gets an {@link OutOfMemoryError}. Delivering the call allocates, so even an empty listener is at risk. With those
 * bindings, listen under G1 on JDK 22 or later, which collects round pinned arrays. Or record {@link GpuDomain#API}
 * and use {@link GpuRecording#onActivity}, which hears of each call after it has returned and is always safe.
 */
@FunctionalInterface
public interface GpuApiListener {
    /** Runs once on entry and once on exit. What it throws surfaces when the profile is read. */
    void onCall(GpuApiCall call);
}
