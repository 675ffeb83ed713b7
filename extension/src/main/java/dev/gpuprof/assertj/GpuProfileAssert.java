package dev.gpuprof.assertj;

import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.Internals;
import dev.gpuprof.internal.baseline.Baseline;
import dev.gpuprof.internal.profile.Activity;
import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.ProfileText;
import dev.gpuprof.internal.profile.Total;
import dev.gpuprof.internal.text.Excerpt;
import dev.gpuprof.internal.text.Units;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AbstractDoubleAssert;
import org.assertj.core.api.AbstractDurationAssert;
import org.assertj.core.api.AbstractLongAssert;

/** Assertions on a {@link GpuProfile}. A method named after a getter leads to AssertJ's assertions on that value. */
public class GpuProfileAssert extends AbstractAssert<GpuProfileAssert, GpuProfile> {
    private static final List<Total> HOST_TRANSFERS =
            List.of(Total.BYTES_TO_DEVICE, Total.BYTES_FROM_DEVICE, Total.MAPPED_BYTES);

    Checks checks = Checks.HARD;

    /** For AssertJ; use {@link GpuAssertions#assertThat(GpuProfile)}. */
    public GpuProfileAssert(GpuProfile actual) {
        super(actual, GpuProfileAssert.class);
    }

    public AbstractLongAssert<?> launches() {
        return total(Total.LAUNCHES);
    }

    public AbstractLongAssert<?> bytesToDevice() {
        return total(Total.BYTES_TO_DEVICE);
    }

    public AbstractLongAssert<?> bytesFromDevice() {
        return total(Total.BYTES_FROM_DEVICE);
    }

    public AbstractLongAssert<?> copiesToDevice() {
        return total(Total.COPIES_TO_DEVICE);
    }

    public AbstractLongAssert<?> copiesFromDevice() {
        return total(Total.COPIES_FROM_DEVICE);
    }

    public AbstractLongAssert<?> bytesWithinDevice() {
        return total(Total.BYTES_WITHIN_DEVICE);
    }

    public AbstractLongAssert<?> mappedBytes() {
        return total(Total.MAPPED_BYTES);
    }

    public AbstractLongAssert<?> filledBytes() {
        return total(Total.FILLED_BYTES);
    }

    public AbstractLongAssert<?> communicatedBytes() {
        return total(Total.COMMUNICATED_BYTES);
    }

    /** Here an allocation counts as activity. */
    public AbstractLongAssert<?> allocatedBytes() {
        return total(Total.ALLOCATED_BYTES);
    }

    public AbstractLongAssert<?> peakAllocatedBytes() {
        return checks.count(
                subject("peakAllocatedBytes"), () -> active(actual::peakAllocatedBytes, GpuActivity.Kind.ALLOCATION));
    }

    /** Here an allocation counts as activity. A failure lists the buffers by the line that allocated them. */
    public AbstractLongAssert<?> leakedBytes() {
        return checks.count(
                subject("leakedBytes", () -> ProfileText.byCallSite(profile().leaks())),
                () -> active(actual::leakedBytes, GpuActivity.Kind.ALLOCATION));
    }

    /** Here a build counts as activity. */
    public AbstractLongAssert<?> builds() {
        return total(Total.BUILDS);
    }

    /** If the kernel domain is off, any recorded call counts as activity. */
    public AbstractLongAssert<?> apiCalls(String function) {
        return checks.count(
                subject("calls of " + function), () -> active(() -> actual.apiCalls(function), apiEvidence()));
    }

    public AbstractDurationAssert<?> apiTime(String function) {
        return checks.time(
                subject("host time in " + function), () -> active(() -> actual.apiTime(function), apiEvidence()));
    }

    public AbstractLongAssert<?> counter(String name) {
        return checks.count(counterSubject(name), () -> launched(() -> actual.counter(name)));
    }

    public AbstractDoubleAssert<?> ratio(String name) {
        return checks.ratio(counterSubject(name), () -> launched(() -> actual.ratio(name)));
    }

    public AbstractDurationAssert<?> kernelTime() {
        return checks.time(subject("kernelTime"), () -> launched(actual::kernelTime));
    }

    public AbstractDurationAssert<?> busyTime() {
        return checks.time(subject("busyTime"), () -> launched(actual::busyTime));
    }

    /** Fails, and lists the kernels that did run, if this one did not. */
    public KernelStatsAssert kernel(String name) {
        return checks.attempt(() -> {
                    active(actual::kernels);
                    return orFail(() -> actual.kernel(name));
                })
                .map(kernel -> checks.kernel(kernel).as("%s", descriptionText()))
                .orElseGet(() -> Checks.discarding().kernel(null));
    }

    public GpuProfileAssert region(String name) {
        return part(() -> actual.region(name));
    }

    public GpuProfileAssert onDevice(int index) {
        return part(() -> actual.onDevice(index));
    }

    /** Nothing was launched, copied, filled, allocated or built. This alone passes on an empty profile. It refuses if the back end does not fully observe a domain that is on. */
    public GpuProfileAssert hasNoActivity() {
        return check(profile -> {
            List<Total> recorded = Arrays.stream(Total.values())
                    .filter(total ->
                            total == Total.LAUNCHES || profile.spec().domains().contains(total.domain()))
                    .toList();
            if (recorded.stream().anyMatch(total -> profile.seen(total.kind()) > 0)) {
                throw failed("Expected no device activity, but there was:\n" + bySite(recorded));
            }
            recorded.forEach(profile::total);
        });
    }

    /** Other work ran on the device, but not this kernel. It refuses if a filter or a missing name could hide it. */
    public GpuProfileAssert doesNotLaunch(String kernel) {
        return check(profile -> {
            long launches = active(() -> profile.kernelsCalled(kernel)).stream()
                    .mapToLong(Kernel::launches)
                    .sum();
            String named = "kernel \"" + Excerpt.line(kernel) + "\"";
            if (launches > 0) {
                throw failed("Expected no launch of " + named + ", but it had " + launches + ".");
            }
            refuseFilters("launches of " + named, profile.filtersThatMayHide(kernel));
        });
    }

    /** No byte was written to the device, read from it, or mapped. */
    public GpuProfileAssert hasNoHostTransfers() {
        return check(profile -> {
            if (active(() -> HOST_TRANSFERS.stream().mapToLong(profile::atLeast).sum()) > 0) {
                throw failed("Expected no transfer between host and device, but there was:\n" + bySite(HOST_TRANSFERS));
            }
            profile.require(GpuDomain.TRANSFER, "host transfers");
        });
    }

    /** Everything allocated during the recording was released before it ended. */
    public GpuProfileAssert hasNoLeakedBuffers() {
        return check(profile -> {
            List<Activity> leaks = active(profile::leaks, GpuActivity.Kind.ALLOCATION);
            if (!leaks.isEmpty()) {
                throw failed("Expected every buffer to be released, but " + Units.count(leaks.size(), "was", "were")
                        + " not:\n" + ProfileText.byCallSite(leaks));
            }
        });
    }

    /** The simulator found no bug in any kernel. Other back ends cannot check, and refuse. */
    public GpuProfileAssert hasNoKernelErrors() {
        return check(profile -> {
            if (!profile.kernelErrors().isEmpty()) {
                throw failure("%s", ProfileText.errors(profile.kernelErrors()));
            }
            launched(profile::allKernels).requireChecks();
            refuseFilters("kernel errors", profile.spec().launchFilters());
        });
    }

    /** The exact values equal those in {@code src/test/gpu-baselines/<name>.<backend>.tsv}. */
    public GpuProfileAssert matchesBaseline(String name) {
        return check(profile -> {
            requireActivity();
            Optional<String> differences = Baseline.check(name, profile);
            if (differences.isPresent()) {
                throw failure("%s", differences.get());
            }
        });
    }

    private GpuProfileAssert check(Consumer<Profile> check) {
        checks.run(() -> check.accept(profile()));
        return myself;
    }

    private GpuProfileAssert part(Supplier<GpuProfile> narrowing) {
        return checks.attempt(() -> orFail(narrowing))
                .map(part -> checks.profile(part).as("%s", descriptionText()))
                .orElseGet(() -> Checks.discarding().profile(actual));
    }

    private AbstractLongAssert<?> total(Total total) {
        Profile profile = profile();
        Checks.Subject subject = subject(total.label(), () -> bySite(List.of(total)));
        Supplier<Long> value = () -> active(() -> profile.atLeast(total), total.kind());
        Optional<String> partial = profile.whyPartial(total.domain());
        return partial.isPresent() ? checks.lowerBound(subject, value, partial.get()) : checks.count(subject, value);
    }

    /** Reads first, so that "not measured" is reported as that, and not as a lack of activity. */
    private <T> T active(Supplier<T> reading, GpuActivity.Kind... alsoEvidence) {
        T value = reading.get();
        requireActivity(alsoEvidence);
        return value;
    }

    /** An upload alone must not let a limit on kernels pass: the library may have computed on the host after it. */
    private <T> T launched(Supplier<T> reading) {
        T value = active(reading);
        if (profile().seen(GpuActivity.Kind.KERNEL) == 0) {
            throw failed(
                    "Expected a launch, but no kernel ran, so no limit on kernels can pass. A library may have fallen back to the host.");
        }
        return value;
    }

    private static void refuseFilters(String what, List<String> filters) {
        if (!filters.isEmpty()) {
            throw new GpuProfilingException("Not measured: " + what + ". The "
                    + Excerpt.line(String.join(" and ", filters)) + " may have left some out. Record without it.");
        }
    }

    private void requireActivity(GpuActivity.Kind... alsoEvidence) {
        Profile profile = profile();
        if (profile.hasDeviceActivity() || profile.seen(alsoEvidence) > 0) {
            return;
        }
        boolean kernelsOff = !profile.spec().domains().contains(GpuDomain.KERNEL);
        if (!kernelsOff) {
            profile.require(GpuDomain.KERNEL, "device activity");
        }
        throw failed("Expected device activity, but nothing ran on a device, so no limit can pass. "
                + (kernelsOff
                        ? "The KERNEL domain is off; switch it on."
                        : "A library may have fallen back to the host.")
                + " To expect that, use hasNoActivity().");
    }

    private GpuActivity.Kind[] apiEvidence() {
        return profile().spec().domains().contains(GpuDomain.KERNEL)
                ? new GpuActivity.Kind[0]
                : new GpuActivity.Kind[] {GpuActivity.Kind.API_CALL};
    }

    private <T> T orFail(Supplier<T> lookup) {
        try {
            return lookup.get();
        } catch (GpuProfilingException e) {
            throw failed(String.valueOf(e.getMessage()));
        }
    }

    private AssertionError failed(String what) {
        return failure("%s", Excerpt.message(what + "\n" + ProfileText.table(profile())));
    }

    private String bySite(List<Total> totals) {
        Set<GpuActivity.Kind> kinds = totals.stream().map(Total::kind).collect(Collectors.toSet());
        Profile profile = profile();
        return ProfileText.byCallSite(profile.keptActivities().stream()
                        .filter(each -> kinds.contains(each.kind()))
                        .toList())
                + (profile.omittedActivities() > 0 ? "\n  and perhaps more, past the activity limit" : "");
    }

    private Checks.Subject subject(String value) {
        return subject(value, () -> "");
    }

    private Checks.Subject counterSubject(String name) {
        return subject(name, () -> ProfileText.hottestLines(profile().allKernels(), name));
    }

    private Checks.Subject subject(String value, Supplier<String> details) {
        return new Checks.Subject(
                info, value, () -> Checks.Subject.lines(value, details.get(), ProfileText.table(profile())));
    }

    private Profile profile() {
        if (actual == null) {
            throw failure("Expected a GPU profile, but it was null.");
        }
        return Internals.ACCESS.profile(actual);
    }
}
