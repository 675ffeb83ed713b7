package dev.gpuprof.contract;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuRegion;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Benchmark)
public class ContractBenchmark {
    private Workload device;

    @Setup
    public void open() {
        try (GpuRegion fixture = Gpu.unrecorded()) {
            device = Workload.create();
            device.launch("spin");
        }
    }

    @Benchmark
    public void threeLaunchesAndACopy() {
        device.launch("increment");
        device.launch("increment");
        device.launch("spin");
        device.copyFromDevice(256);
        device.finish();
    }
}
