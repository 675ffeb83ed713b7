package dev.gpuprof.testkernels;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** A queue on which native code launches the kernel "tiny"; see launch_loop.cpp. */
public final class LaunchLoop {
    private final NativeLibrary library = NativeLibrary.getInstance(
            Needs.nativeTestFile("opencl/liblaunch-loop.so").toString());
    private final boolean ownEvents;
    private final Pointer loop;

    /** @param ownEvents whether it times each launch by hand */
    public LaunchLoop(boolean ownEvents) {
        this.ownEvents = ownEvents;
        loop = library.getFunction("loop_open").invokePointer(new Object[] {ownEvents ? 1 : 0});
    }

    public void run(long launches, long waitEvery) {
        int status =
                library.getFunction("loop_run").invokeInt(new Object[] {loop, launches, waitEvery, ownEvents ? 1 : 0});
        if (status != 0) {
            throw new IllegalStateException("OpenCL error " + status);
        }
    }

    /** How often the kernel has run, by its own count. */
    public int count() {
        return library.getFunction("loop_count").invokeInt(new Object[] {loop});
    }
}
