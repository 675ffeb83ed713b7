package dev.gpuprof;

import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.ProfileText;
import dev.gpuprof.internal.profile.Total;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a {@link GpuRecording} saw up to the moment when it was read. A profile does not change afterwards, and
 * {@link #toString()} prints it as a table.
 *
 * <pre>{@code
 * GpuProfile profile = gpu.measure(() -> solver.solve(10));
 * }</pre>
 *
 * <p><b>A value that was not measured throws {@link GpuProfilingException}</b>, and is never reported as zero. That
 * happens if its {@linkplain GpuDomain domain} was off, if the back end observes that domain only in part or not at
 * all, if records were lost, or if kernels ran and the filters matched none. The methods below name only their further
 * reasons to throw.
 */
public final class GpuProfile {
    final Profile profile;

    GpuProfile(Profile profile) {
        this.profile = profile;
    }

    /** Returns how many kernel launches were recorded. */
    public long launches() {
        return profile.total(Total.LAUNCHES);
    }

    /**
     * Returns the bytes copied from the host to a device. This includes buffers that were created as a copy of host
     * memory.
     */
    public long bytesToDevice() {
        return profile.total(Total.BYTES_TO_DEVICE);
    }

    /** Returns the bytes copied from a device to the host. */
    public long bytesFromDevice() {
        return profile.total(Total.BYTES_FROM_DEVICE);
    }

    /** Returns the number of copies that make up {@link #bytesToDevice()}. */
    public long copiesToDevice() {
        return profile.total(Total.COPIES_TO_DEVICE);
    }

    /** Returns the number of copies that make up {@link #bytesFromDevice()}. */
    public long copiesFromDevice() {
        return profile.total(Total.COPIES_FROM_DEVICE);
    }

    /** Returns the bytes copied from one place in device memory to another. */
    public long bytesWithinDevice() {
        return profile.total(Total.BYTES_WITHIN_DEVICE);
    }

    /**
     * Returns the bytes that were mapped into the host's memory, or that a device used in place there. They are counted
     * apart from copies, because the driver does not say whether it copied them.
     */
    public long mappedBytes() {
        return profile.total(Total.MAPPED_BYTES);
    }

    /** Returns the bytes of device memory that were filled with a pattern. */
    public long filledBytes() {
        return profile.total(Total.FILLED_BYTES);
    }

    /** Returns the bytes that took part in collective operations between devices. */
    public long communicatedBytes() {
        return profile.total(Total.COMMUNICATED_BYTES);
    }

    /** Returns the sum of the sizes of all allocations of device memory, whether or not they were released. */
    public long allocatedBytes() {
        return profile.total(Total.ALLOCATED_BYTES);
    }

    /**
     * Returns the most bytes that the allocations made during the recording held at one time. For a
     * {@linkplain #region(String) region}, it is the highest such value at any of the region's allocations, so it
     * includes what was allocated outside the region and still held.
     */
    public long peakAllocatedBytes() {
        return profile.peakAllocatedBytes();
    }

    /**
     * Returns the bytes that were allocated during the recording and had not been released when it ended. If the
     * recording is still open, the moment at which this profile was read counts as its end.
     */
    public long leakedBytes() {
        return profile.leakedBytes();
    }

    /** Returns how often a program was compiled or linked, or a CUDA module was loaded. Failed builds count too. */
    public long builds() {
        return profile.total(Total.BUILDS);
    }

    /**
     * Returns how often the program called a function of the vendor's API, such as {@code clFinish}. This needs
     * {@link GpuDomain#API}, which is off by default.
     *
     * @throws GpuProfilingException if the back end knows no such function, or {@link GpuConfig#withApiFunctions} left
     *     it out
     */
    public long apiCalls(String function) {
        return profile.api(function).calls();
    }

    /**
     * Returns the time that the host spent in a function of the vendor's API, summed over all calls.
     *
     * @throws GpuProfilingException in the same cases as {@link #apiCalls(String)}
     */
    public Duration apiTime(String function) {
        return Duration.ofNanos(profile.api(function).nanos());
    }

    /**
     * Returns, for each code that a function of the vendor's API returned, how often it did so. The code 0 means
     * success.
     *
     * @throws GpuProfilingException in the same cases as {@link #apiCalls(String)}
     */
    public Map<Integer, Long> apiReturnCodes(String function) {
        return profile.api(function).returnCodes();
    }

    /**
     * Returns a count, such as {@code flops.fp32} or {@code global.load.bytes}, summed over the launches of all
     * kernels. {@link GpuCounter} lists the names.
     *
     * @throws GpuProfilingException in the same cases as {@link KernelStats#counter(String)}
     */
    public long counter(String name) {
        return profile.allKernels().counter(name);
    }

    /**
     * Returns a ratio, such as {@code arithmeticIntensity}, over the launches of all kernels. {@link GpuCounter} lists
     * the names.
     *
     * @throws GpuProfilingException in the same cases as {@link KernelStats#ratio(String)}
     */
    public double ratio(String name) {
        return profile.allKernels().ratio(name);
    }

    /**
     * Returns the sum of the times that the launches took on the device. Launches that overlapped each count in full;
     * {@link #busyTime()} counts an overlap once.
     *
     * @throws GpuProfilingException if a launch has no time, as {@link KernelStats} explains
     */
    public Duration kernelTime() {
        return profile.allKernels().totalTime();
    }

    /**
     * Returns the time during which at least one kernel was running.
     *
     * @throws GpuProfilingException if a launch has no time, or if the recording is too long, or its launches ended too
     *     far out of order, for the overlaps to be followed in bounded memory
     */
    public Duration busyTime() {
        return profile.busyTime();
    }

    /** Returns the statistics of each kernel that ran, sorted by name. Kernels of the same name share an entry. */
    public List<KernelStats> kernels() {
        return profile.kernels().stream().map(KernelStats::new).toList();
    }

    /**
     * Returns the statistics of the kernel with this name. A C++ kernel can also be found by a short name:
     * {@code scale} finds {@code void ns::scale<float>(float*)}.
     *
     * @throws GpuProfilingException if no such kernel ran, or the short name fits several; the message lists the
     *     candidates
     */
    public KernelStats kernel(String name) {
        return new KernelStats(profile.kernel(name));
    }

    /**
     * Returns the part of this profile that was submitted in {@linkplain Gpu#region(String) regions} of this name,
     * including the regions inside them.
     *
     * @throws GpuProfilingException if no region of this name was open during the recording
     */
    public GpuProfile region(String name) {
        return new GpuProfile(profile.region(name));
    }

    /**
     * Returns the part of this profile that ran on the device at this position of {@link Gpu#devices()}. Activities
     * that belong to no single device are included.
     *
     * @throws GpuProfilingException if there is no such device, or the profile is already limited to another one
     */
    public GpuProfile onDevice(int index) {
        return new GpuProfile(profile.onDevice(index));
    }

    /**
     * Returns the single activities, in the order of their submission, up to the recording's
     * {@linkplain GpuConfig#withActivityLimit limit}.
     *
     * @throws GpuProfilingException if records were lost in any domain that is on
     */
    public GpuActivityList activities() {
        return new GpuActivityList(profile.activities(), profile.omittedActivities());
    }

    /** Returns the devices on which something was recorded, in the order of {@link Gpu#devices()}. */
    public List<GpuDevice> devices() {
        return profile.devices().stream().map(GpuDevice::new).toList();
    }

    /** Returns a table of what ran. It is meant for people, and its layout may change. */
    @Override
    public String toString() {
        return ProfileText.table(profile);
    }
}
