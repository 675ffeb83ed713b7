package dev.gpuprof.contract.rocprofiler;

import org.openjdk.jmh.annotations.Benchmark;

/** Each launch takes 20 ms, so without a cap on launches in flight one iteration would leave minutes of work. */
public class FloodBenchmark {
    @Benchmark
    public int neverWaits() {
        return FakeRocm.hip().hipLaunchKernel("slow.kd", 0, 0);
    }
}
