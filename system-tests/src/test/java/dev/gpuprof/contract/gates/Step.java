package dev.gpuprof.contract.gates;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuRegion;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import java.nio.file.Path;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A user's benchmark. The property "worse" names what it does more of. gpuprof 0.1.0 ran it for the fixtures, so its package and name must stay. */
@State(Scope.Thread)
public class Step {
    private final String worse = System.getProperty("worse", "");
    private Cl cl;
    private cl_mem data;
    private cl_kernel kernel;

    /** Writes the results folder "jmh" and the file "jmh.json" in the given folder. */
    public static void measure(Path folder, String worse) {
        new ChildJvm(
                        Main.class,
                        "gates.Step -prof gpu -f 0 -wi 1 -i 3 -w 20ms -r 20ms -rf json -rff jmh.json".split(" "))
                .in(folder)
                .property("jmh.ignoreLock", true)
                .property("gpuprof.backend", "opencl")
                .property("gpuprof.resultsDir", "jmh")
                .property("worse", worse)
                .run()
                .succeeded();
    }

    @Setup
    @SuppressWarnings("try")
    public void open() {
        try (GpuRegion fixture = Gpu.unrecorded()) {
            cl = new Cl();
            data = cl.buffer(512);
            kernel = cl.kernel("increment", data);
        }
    }

    @Benchmark
    public void run() {
        int copies = worse.equals("copiesToDevice") ? 2 : 1;
        for (int i = 0; i < copies; i++) {
            cl.write(data, 256 / copies);
        }
        cl.launch(kernel, new long[] {worse.equals("workItems") ? 128 : 64}, new long[] {64});
        if (worse.equals("launches")) {
            cl.launch(kernel);
        }
        long bytes = worse.equals("allocatedBytes") ? 128 : 64;
        cl_mem scratch = CL.clCreateBuffer(cl.context, CL.CL_MEM_READ_WRITE, bytes, null, null);
        if (!worse.equals("leakedBytes")) {
            CL.clReleaseMemObject(scratch);
        }
        cl.finish();
    }
}
