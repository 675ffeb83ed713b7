package dev.gpuprof.internal.profile;

import dev.gpuprof.GpuDomain;
import dev.gpuprof.internal.backend.BackendReport;
import dev.gpuprof.internal.backend.Device;
import dev.gpuprof.internal.config.Spec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Everything that a recording had seen at one moment.
 *
 * @param problems why a domain's values cannot be trusted
 * @param regions also those in which nothing happened
 * @param unreleased allocations
 */
record Capture(
        Spec spec,
        List<BackendReport> reports,
        List<Device> devices,
        Map<GpuDomain, String> problems,
        List<Cell> cells,
        Set<Integer> regions,
        BusyTime busyTime,
        Supplier<List<Activity>> activities,
        List<Activity> unreleased) {}
