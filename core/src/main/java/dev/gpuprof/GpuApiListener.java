package dev.gpuprof;

/** Hears API calls, on the thread that makes them. Calls that the listener makes itself are not heard. */
@FunctionalInterface
public interface GpuApiListener {
    /** Runs once on entry and once on exit. What it throws surfaces when the profile is read. */
    void onCall(GpuApiCall call);
}
