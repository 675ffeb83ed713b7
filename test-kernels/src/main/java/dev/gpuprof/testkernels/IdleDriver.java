package dev.gpuprof.testkernels;

import com.sun.jna.NativeLibrary;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;

/** Launches through the real layer into a driver that does nothing; see idle_driver.cpp. */
public final class IdleDriver {
    /** The time that the driver reports for each launch. */
    public static final Duration KERNEL_TIME = Duration.ofNanos(100);

    private IdleDriver() {}

    public static void launch(long launches, boolean withDistinctNames) {
        launchThrough(layer(), launches, withDistinctNames);
    }

    public static void launchWithoutGpuprof(long launches) {
        launchThrough("", launches, false);
    }

    private static void launchThrough(String layer, long launches, boolean withDistinctNames) {
        NativeLibrary.getInstance(
                        Needs.nativeTestFile("opencl/libidle-driver.so").toString())
                .getFunction("idle_launch")
                .invokeVoid(new Object[] {layer, launches, withDistinctNames ? 1 : 0});
    }

    /** Finds gpuprof's library as a loader does. Arming sets the variable in native code, where Java does not see it. */
    private static String layer() {
        String layers =
                NativeLibrary.getProcess().getFunction("getenv").invokeString(new Object[] {"OPENCL_LAYERS"}, false);
        return Stream.of(Objects.requireNonNullElse(layers, "").split(":"))
                .filter(file -> file.endsWith("/libgpuprof.so"))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException("Start a recording before the idle driver's first launch."));
    }
}
