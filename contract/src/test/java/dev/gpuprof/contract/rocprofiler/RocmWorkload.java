package dev.gpuprof.contract.rocprofiler;

import dev.gpuprof.GpuDomain;
import dev.gpuprof.contract.Workload;
import java.util.OptionalLong;
import java.util.Set;

public final class RocmWorkload implements Workload {
    private final FakeRocm.Hip hip = FakeRocm.hip();

    @Override
    public void launch(String kernel) {
        FakeRocm.launch(kernel);
    }

    @Override
    public Runnable launchBlocked() {
        return FakeRocm.launchBlocked();
    }

    @Override
    public void copyToDevice(int bytes) {
        hip.hipMemcpyAsync(FakeRocm.TO_DEVICE, bytes);
    }

    @Override
    public void copyFromDevice(int bytes) {
        hip.hipMemcpyAsync(FakeRocm.FROM_DEVICE, bytes);
    }

    @Override
    public void fill(int bytes) {
        hip.hipMemsetAsync();
    }

    @Override
    public Runnable allocate(int bytes) {
        long address = hip.hipMalloc(bytes);
        return () -> hip.hipFree(address);
    }

    @Override
    public void finish() {
        hip.hipDeviceSynchronize();
    }

    @Override
    public String launchFunction() {
        return "hipLaunchKernel";
    }

    @Override
    public OptionalLong workItems() {
        return OptionalLong.of(1024 * 2);
    }

    @Override
    public Set<GpuDomain> fullyObserved() {
        return Set.of(GpuDomain.KERNEL, GpuDomain.API);
    }

    @Override
    public void close() {
        finish();
    }
}
