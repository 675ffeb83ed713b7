package dev.gpuprof;

import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.ProfileText;
import dev.gpuprof.internal.profile.Total;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a recording saw. Every value that was not measured throws {@link GpuProfilingException}, as does a total that
 * the back end sees only in part.
 */
public final class GpuProfile {
    final Profile profile;

    GpuProfile(Profile profile) {
        this.profile = profile;
    }

    public long launches() {
        return profile.total(Total.LAUNCHES);
    }

    /** Writes, and buffers created by copying host memory. */
    public long bytesToDevice() {
        return profile.total(Total.BYTES_TO_DEVICE);
    }

    public long bytesFromDevice() {
        return profile.total(Total.BYTES_FROM_DEVICE);
    }

    /** How many copies {@link #bytesToDevice()} took. */
    public long copiesToDevice() {
        return profile.total(Total.COPIES_TO_DEVICE);
    }

    /** How many copies {@link #bytesFromDevice()} took. */
    public long copiesFromDevice() {
        return profile.total(Total.COPIES_FROM_DEVICE);
    }

    public long bytesWithinDevice() {
        return profile.total(Total.BYTES_WITHIN_DEVICE);
    }

    /** Maps, and buffers that use host memory in place. These may or may not copy. */
    public long mappedBytes() {
        return profile.total(Total.MAPPED_BYTES);
    }

    public long filledBytes() {
        return profile.total(Total.FILLED_BYTES);
    }

    public long communicatedBytes() {
        return profile.total(Total.COMMUNICATED_BYTES);
    }

    /** The sum of all allocations, released or not. */
    public long allocatedBytes() {
        return profile.total(Total.ALLOCATED_BYTES);
    }

    /** The most that the recording's allocations held at once. For a region: at one of the region's allocations. */
    public long peakAllocatedBytes() {
        return profile.peakAllocatedBytes();
    }

    /** What the recording's allocations still held when it ended, or when this profile was read. */
    public long leakedBytes() {
        return profile.leakedBytes();
    }

    /** Runs of the compiler or linker, failed ones included. */
    public long builds() {
        return profile.total(Total.BUILDS);
    }

    /** How often this function was called. Needs {@link GpuDomain#API}. */
    public long apiCalls(String function) {
        return profile.api(function).calls();
    }

    /** The host time spent in this function. */
    public Duration apiTime(String function) {
        return Duration.ofNanos(profile.api(function).nanos());
    }

    /** How often this function returned each code. */
    public Map<Integer, Long> apiReturnCodes(String function) {
        return profile.api(function).returnCodes();
    }

    /** A count, summed over all launches. */
    public long counter(String name) {
        return profile.allKernels().counter(name);
    }

    /** A quotient, formed from sums over all launches. */
    public double ratio(String name) {
        return profile.allKernels().ratio(name);
    }

    /** The sum of the kernels' device times. */
    public Duration kernelTime() {
        return profile.allKernels().totalTime();
    }

    /** The time during which at least one kernel ran. */
    public Duration busyTime() {
        return profile.busyTime();
    }

    /** One entry for each kernel name, sorted by name. */
    public List<KernelStats> kernels() {
        return profile.kernels().stream().map(KernelStats::new).toList();
    }

    /** A kernel by its name; a C++ kernel also by its short name, if that is unique. */
    public KernelStats kernel(String name) {
        return new KernelStats(profile.kernel(name));
    }

    /** The part submitted in regions of this name, and in the regions inside them. */
    public GpuProfile region(String name) {
        return new GpuProfile(profile.region(name));
    }

    /** The part on one of {@link Gpu#devices()}, with what belongs to no single device. */
    public GpuProfile onDevice(int index) {
        return new GpuProfile(profile.onDevice(index));
    }

    /** The records, in the order of submission. */
    public GpuActivityList activities() {
        return new GpuActivityList(profile.activities(), profile.omittedActivities());
    }

    /** The devices that were used. */
    public List<GpuDevice> devices() {
        return profile.devices().stream().map(GpuDevice::new).toList();
    }

    /** A table of what ran. */
    @Override
    public String toString() {
        return ProfileText.table(profile);
    }
}
