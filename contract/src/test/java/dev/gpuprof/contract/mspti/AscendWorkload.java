package dev.gpuprof.contract.mspti;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.contract.Workload;
import java.util.EnumSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Drives the fake CANN through JNA, as an application would. */
public final class AscendWorkload implements Workload {
    static final int HOST_TO_HOST = 0;
    static final int TO_DEVICE = 1;
    static final int FROM_DEVICE = 2;
    static final int WITHIN_DEVICE = 3;
    static final int ANY_DIRECTION = 4;
    static final long INCREMENT_NANOS = 2000;
    static final long SPIN_NANOS = 5000;

    private static final Pointer STREAM = Pointer.createConstant(2);

    private final NativeLibrary runtime = NativeLibrary.getInstance(inToolkit("libascendcl.so"));
    private final NativeLibrary functions;
    private final Map<String, Pointer> kernels = new ConcurrentHashMap<>();

    public AscendWorkload() {
        this(true);
    }

    /** @param throughHooks whether functions are looked up where a preloaded library can stand in for them */
    AscendWorkload(boolean throughHooks) {
        functions = throughHooks ? NativeLibrary.getProcess() : runtime;
        setDevice(0);
        register("increment", INCREMENT_NANOS);
        register("spin", SPIN_NANOS);
    }

    static String inToolkit(String library) {
        return System.getenv("ASCEND_HOME_PATH") + "/lib64/" + library;
    }

    int call(String function, Object... arguments) {
        return functions.getFunction(function).invokeInt(arguments);
    }

    void setDevice(int device) {
        call("aclrtSetDevice", device);
    }

    void register(String kernel, long nanos) {
        kernels.put(kernel, runtime.getFunction("fakeRegisterKernel").invokePointer(new Object[] {kernel, nanos}));
    }

    void copy(long bytes, int kind) {
        call("aclrtMemcpy", 0L, bytes, 0L, bytes, kind);
    }

    void allReduce(long count, int dataType) {
        call("HcclAllReduce", 0L, 0L, count, dataType, 0, STREAM, STREAM);
    }

    void mark(String text) {
        call("mstxMarkA", text, STREAM);
    }

    void range(String text) {
        call("mstxRangeEnd", functions.getFunction("mstxRangeStartA").invokeLong(new Object[] {text, 0L}));
    }

    /** A kernel that was never registered fails to launch. */
    @Override
    public void launch(String kernel) {
        call("aclrtLaunchKernel", kernels.get(kernel), 1, 0L, 0L, STREAM);
    }

    @Override
    public Runnable launchBlocked() {
        call("fakeHoldDevice", 1);
        launch("increment");
        return () -> call("fakeHoldDevice", 0);
    }

    @Override
    public void copyToDevice(int bytes) {
        copy(bytes, TO_DEVICE);
    }

    @Override
    public void copyFromDevice(int bytes) {
        copy(bytes, FROM_DEVICE);
    }

    @Override
    public void fill(int bytes) {
        call("aclrtMemset", 0L, (long) bytes, 0, (long) bytes);
    }

    @Override
    public Runnable allocate(int bytes) {
        long[] address = new long[1];
        call("aclrtMalloc", address, (long) bytes, 0);
        return () -> call("aclrtFree", address[0]);
    }

    @Override
    public void finish() {
        call("aclrtSynchronizeStream", STREAM);
    }

    @Override
    public String launchFunction() {
        return "aclrtLaunchKernel";
    }

    @Override
    public OptionalLong workItems() {
        return OptionalLong.empty();
    }

    @Override
    public Set<GpuDomain> fullyObserved() {
        return EnumSet.of(GpuDomain.KERNEL, GpuDomain.COMMUNICATION);
    }

    @Override
    public boolean callsListeners() {
        return System.getenv("LD_PRELOAD").contains("libmspti.so");
    }

    @Override
    public boolean hasReturnCodes() {
        return false;
    }

    @Override
    public void close() {
        finish();
    }
}
