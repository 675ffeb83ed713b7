package dev.gpuprof.internal.cli.duel;

import dev.gpuprof.testkernels.Cl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One class stands for two builds: a build.properties on the class path changes what it does. */
@State(Scope.Thread)
public class Duellists {
    private final Properties build = new Properties();
    private Cl cl;
    private cl_kernel spin;
    private cl_kernel slow;
    private cl_kernel buggy;
    private cl_mem data;
    private cl_mem held;
    private int calls;

    @State(Scope.Thread)
    public static class Sizes {
        @Param({"1", "a, b"})
        String label;
    }

    @Setup
    public void open() throws IOException {
        build.load(Duellists.class.getResourceAsStream("/build.properties"));
        cl = new Cl();
        data = cl.buffer(4096);
        spin = cl.kernel("spin", data, Integer.parseInt(build.getProperty("rounds", "1000")));
        slow = cl.kernel("spin", data, 50_000);
        if (build.containsKey("bugEvery")) {
            buggy = cl.kernel(cl.build(Cl.source("buggy.cl"), ""), "reads_past_the_end", cl.buffer(256));
        }
        Files.writeString(
                Path.of(build.getProperty("folder"), "pid"),
                String.valueOf(ProcessHandle.current().pid()));
    }

    @TearDown
    public void close() throws IOException {
        Files.writeString(Path.of(build.getProperty("folder"), "torn down"), "");
    }

    @Benchmark
    public void plain() throws InterruptedException {
        if (++calls == 50) {
            switch (build.getProperty("fault", "")) {
                case "crash" -> Runtime.getRuntime().halt(134);
                case "throw" -> throw new ArithmeticException("mine");
                case "hang" -> Thread.sleep(Long.MAX_VALUE);
                default -> System.out.print("chatter without a line end");
            }
        }
        cl.launch(spin, new long[] {1024}, new long[] {64});
        cl.finish();
    }

    /** Some calls do more than the rest. It always holds one buffer, which the next call releases. */
    @Benchmark
    @Measurement(batchSize = 7)
    public void uneven() {
        calls++;
        cl.launch(isDue("slowEvery") ? slow : spin);
        if (isDue("readEvery")) {
            cl.readFloats(data, 1024);
        }
        if (isDue("bugEvery")) {
            cl.launch(buggy);
        }
        cl.finish();
        if (held != null && !isDue("leakEvery")) {
            CL.clReleaseMemObject(held);
        }
        held = CL.clCreateBuffer(cl.context, CL.CL_MEM_READ_WRITE, 16, null, null);
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @Measurement(batchSize = 6)
    public void batched() {
        cl.launch(spin);
        if (build.containsKey("scratch")) {
            cl.readFloats(data, 1024);
            CL.clReleaseMemObject(CL.clCreateBuffer(cl.context, CL.CL_MEM_READ_WRITE, 512, null, null));
        }
        cl.finish();
    }

    private boolean isDue(String period) {
        return build.containsKey(period) && calls % Integer.parseInt(build.getProperty(period)) == 0;
    }

    @Benchmark
    public void sized(Sizes sizes) {
        int launches = sizes.label.equals(build.getProperty("extraLaunchFor")) ? 2 : 1;
        IntStream.range(0, launches).forEach(i -> cl.launch(spin, new long[] {1}, new long[] {1}));
        cl.finish();
    }
}
