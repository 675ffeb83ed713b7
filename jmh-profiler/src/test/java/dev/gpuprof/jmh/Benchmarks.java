package dev.gpuprof.jmh;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuRegion;
import dev.gpuprof.testkernels.Cl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

public class Benchmarks {
    @State(Scope.Thread)
    public static class Device {
        @Param("256")
        int bytes;

        Cl cl;
        cl_mem data;
        cl_kernel increment;
        cl_kernel slow;

        @Setup
        public void open() {
            try (GpuRegion fixture = Gpu.unrecorded()) {
                cl = new Cl();
                data = cl.buffer(4096);
                increment = cl.kernel("increment", data);
                slow = cl.kernel("spin", data, 20_000);
            }
        }

        @Setup(Level.Iteration)
        public void reset() {
            try (GpuRegion fixture = Gpu.unrecorded()) {
                cl.write(data, 4096);
            }
        }

        @TearDown
        public void close() {
            try (GpuRegion fixture = Gpu.unrecorded()) {
                cl.close();
            }
        }
    }

    @Benchmark
    public void three(Device device) {
        IntStream.range(0, 3).forEach(i -> device.cl.launch(device.increment));
        device.cl.readInts(device.data, device.bytes / 4);
    }

    @Benchmark
    @OperationsPerInvocation(4)
    public void batched(Device device) {
        IntStream.range(0, 12).forEach(i -> device.cl.launch(device.increment));
        device.cl.finish();
    }

    @Benchmark
    public void neverWaits(Device device) {
        device.cl.launch(device.slow);
    }

    @Benchmark
    public void onlyPrepares(Device device) {
        device.cl.build("kernel void k() {}", "");
        CL.clReleaseMemObject(CL.clCreateBuffer(device.cl.context, CL.CL_MEM_READ_WRITE, 100, null, null));
        CL.clReleaseMemObject(CL.clCreateBuffer(device.cl.context, CL.CL_MEM_READ_WRITE, 200, null, null));
    }

    @Benchmark
    public void writesPastTheEnd(Device device) {
        Cl cl = device.cl;
        cl.launch(cl.kernel(cl.build(Cl.source("buggy.cl"), ""), "writes_past_the_end", cl.buffer(256)));
    }

    @State(Scope.Thread)
    public static class Doomed {
        @Param("1")
        int fork;

        // The forks count themselves in the working folder.
        @TearDown
        public void close() throws IOException {
            Path forks = Files.writeString(Path.of("forks"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            if (Files.size(forks) == fork) {
                throw new IllegalStateException("wrong result");
            }
        }
    }

    @Benchmark
    public void throwsAtTheEnd(Device device, Doomed doomed) {
        three(device);
    }

    @Benchmark
    public double onTheHost() {
        return Math.random();
    }

    @Benchmark
    public void stuck(Device device) {
        device.cl.launchAfter(
                CL.clCreateUserEvent(device.cl.context, null),
                CL.clCreateCommandQueue(device.cl.context, device.cl.device, 0, null),
                device.increment);
    }
}
