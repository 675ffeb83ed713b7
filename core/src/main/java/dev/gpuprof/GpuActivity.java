package dev.gpuprof;

import dev.gpuprof.internal.profile.Activity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One recorded event. What does not apply to it, or was not measured, is empty. */
public final class GpuActivity {
    /** What happened. */
    public enum Kind {
        KERNEL,
        COPY_TO_DEVICE,
        COPY_FROM_DEVICE,
        COPY_WITHIN_DEVICE,
        MAP,
        FILL,
        ALLOCATION,
        RELEASE,
        BUILD,
        COMMUNICATION,
        API_CALL,
        MARK
    }

    private final Activity activity;

    GpuActivity(Activity activity) {
        this.activity = activity;
    }

    public Kind kind() {
        return activity.kind();
    }

    /** The kernel, the API function, the collective operator or the marker's text. */
    public String name() {
        return activity.name();
    }

    /** More about it: a kernel's or a build's program and options, or a collective's group, type and count. */
    public Optional<String> detail() {
        return activity.detail();
    }

    /** Shared by an API call and the work that it submitted. */
    public long correlationId() {
        return activity.correlationId();
    }

    /** A launch's number among all the recording's launches, filtered out or not, counted from 1. */
    public OptionalLong launchId() {
        return activity.launchId();
    }

    /** The operating system's id of the submitting thread; for a virtual thread, of its carrier. */
    public long threadId() {
        return activity.threadId();
    }

    /** The first 15 bytes of that thread's name. */
    public String threadName() {
        return activity.threadName();
    }

    /** The regions that were open, the outermost first. */
    public List<String> regions() {
        return activity.regions();
    }

    /** The id given to the innermost {@link Gpu#region(String, long)}. */
    public OptionalLong externalId() {
        return activity.externalId();
    }

    /** The application's frame, such as {@code Solver.step(Solver.java:42)}. Only in JUnit tests. */
    public Optional<String> callSite() {
        return activity.callSite();
    }

    public Optional<GpuDevice> device() {
        return activity.device().map(GpuDevice::new);
    }

    /** Tells the queues (streams) of a device apart. */
    public OptionalInt queue() {
        return activity.queue();
    }

    public OptionalLong bytes() {
        return activity.bytes();
    }

    public Optional<LaunchShape> shape() {
        return activity.shape().map(LaunchShape::new);
    }

    /** An API call's or a build's return code, or the error that a command ended with. */
    public OptionalInt returnCode() {
        return activity.returnCode();
    }

    /**
     * When the host submitted it, on the clock of {@link System#nanoTime()}. Empty if it was submitted past
     * {@link GpuConfig#withActivityLimit} with no listener, and took the place of earlier work that ended later or was
     * refused.
     */
    public OptionalLong submitNanos() {
        return activity.submitNanos();
    }

    /** When it started, moved onto the clock of {@link System#nanoTime()}. */
    public OptionalLong startNanos() {
        return activity.isTimed() ? OptionalLong.of(activity.startNanos()) : OptionalLong.empty();
    }

    public OptionalLong endNanos() {
        return activity.isTimed() ? OptionalLong.of(activity.endNanos()) : OptionalLong.empty();
    }

    /** Exactly as the device measured it. */
    public Optional<Duration> duration() {
        return activity.isTimed()
                ? Optional.of(Duration.ofNanos(activity.endNanos() - activity.startNanos()))
                : Optional.empty();
    }

    /** The counts of this one launch, by counter name. */
    public Map<String, Long> counters() {
        return activity.counters();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuActivity that && activity.sequence() == that.activity.sequence();
    }

    @Override
    public int hashCode() {
        return Long.hashCode(activity.sequence());
    }

    @Override
    public String toString() {
        return activity.toString();
    }
}
