package dev.gpuprof.contract.measure;

import com.sun.jna.NativeLibrary;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.shim.NativeFiles;
import dev.gpuprof.testkernels.Needs;
import java.time.Duration;

/** Launches through the real layer into a driver that does nothing; see idle_driver.cpp. */
public final class IdleDriver {
    /** The time that the driver reports for each launch. */
    public static final Duration KERNEL_TIME = Duration.ofNanos(100);

    private IdleDriver() {}

    public static void launch(long launches, boolean withDistinctNames) {
        String library = NativeFiles.extract(Settings.current()).library().toString();
        NativeLibrary.getInstance(
                        Needs.nativeTestFile("opencl/libidle-driver.so").toString())
                .getFunction("idle_launch")
                .invokeVoid(new Object[] {library, launches, withDistinctNames ? 1 : 0});
    }
}
