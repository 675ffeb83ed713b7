package dev.gpuprof.internal.recording;

/** The values of a GpuApiCall. */
public record ApiEvent(String function, boolean isEntry, long correlationId, int returnCode) {}
