package dev.gpuprof.testkernels;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import java.util.Arrays;
import java.util.stream.Stream;

/** A CUDA context and stream through the driver API. Handles and device addresses are longs. */
public final class Cuda {
    /** A kernel with its arguments. */
    public static final class Kernel {
        public final long handle;
        private final Memory arguments;

        private Kernel(long handle, Object[] values) {
            this.handle = handle;
            // The driver takes an array of pointers; here the values follow it.
            arguments = new Memory(16L * values.length + 8);
            for (int i = 0; i < values.length; i++) {
                Pointer place = arguments.share(8L * (values.length + i));
                arguments.setPointer(8L * i, place);
                if (values[i] instanceof Float value) {
                    place.setFloat(0, value);
                } else {
                    place.setLong(0, ((Number) values[i]).longValue());
                }
            }
        }
    }

    private static final NativeLibrary DRIVER = NativeLibrary.getInstance("libcuda.so.1");

    public final long context;
    public final long stream;
    private final long module;

    /** Uses the device's primary context, and the kernels of this PTX. */
    public Cuda(int device, String ptx) {
        this(primaryContext(device), ptx);
    }

    private Cuda(long context, String ptx) {
        this.context = context;
        enter();
        stream = create("cuStreamCreate", 0);
        module = create("cuModuleLoadData", ptx);
    }

    public static Cuda inNewContext(int device, String ptx) {
        call("cuInit", 0);
        return new Cuda(create("cuCtxCreate_v2", 0, device), ptx);
    }

    private static long primaryContext(int device) {
        call("cuInit", 0);
        return create("cuDevicePrimaryCtxRetain", device);
    }

    public static int status(String function, Object... arguments) {
        return DRIVER.getFunction(function).invokeInt(arguments);
    }

    public static void call(String function, Object... arguments) {
        int status = status(function, arguments);
        if (status != 0) {
            throw new IllegalStateException(function + " returned " + status);
        }
    }

    /** Calls a function whose first parameter takes the result. */
    public static long create(String function, Object... arguments) {
        LongByReference result = new LongByReference(0);
        call(
                function,
                Stream.concat(Stream.of(result), Arrays.stream(arguments)).toArray());
        return result.getValue();
    }

    /** Makes the context current on this thread. */
    public void enter() {
        call("cuCtxSetCurrent", context);
    }

    /** The arguments are addresses, ints and floats. */
    public Kernel kernel(String name, Object... arguments) {
        return new Kernel(create("cuModuleGetFunction", module, name), arguments);
    }

    public long allocate(long bytes) {
        return create("cuMemAlloc_v2", bytes);
    }

    /** Launches blocks of 64 threads, and does not wait. */
    public void launch(Kernel kernel, int blocks) {
        launch(kernel, blocks, 1, 64, 1);
    }

    public void launch(Kernel kernel, int gridX, int gridY, int blockX, int blockY) {
        call("cuLaunchKernel", kernel.handle, gridX, gridY, 1, blockX, blockY, 1, 0, stream, kernel.arguments, 0L);
    }

    public void fill(long address, long bytes) {
        call("cuMemsetD8Async", address, (byte) 0, bytes, stream);
    }

    public void finish() {
        call("cuStreamSynchronize", stream);
    }

    public void beginCapture() {
        call("cuStreamBeginCapture_v2", stream, 0);
    }

    /** Returns a graph that is ready to launch. */
    public long endCapture() {
        LongByReference graph = new LongByReference();
        call("cuStreamEndCapture", stream, graph);
        return create("cuGraphInstantiateWithFlags", graph.getValue(), 0L);
    }

    public void launchGraph(long graph) {
        call("cuGraphLaunch", graph, stream);
    }
}
