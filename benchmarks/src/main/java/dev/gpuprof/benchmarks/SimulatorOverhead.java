package dev.gpuprof.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** CPU time of kernels on Oclgrind with counting, over that on Oclgrind alone. Both use one worker and no checks. */
final class SimulatorOverhead {
    private SimulatorOverhead() {}

    static void measure() {
        for (String kernel : List.of("matmul_naive", "matmul_tiled", "saxpy", "reduce_divergent")) {
            List<Double> ratios = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                ChildJvm alone = Measure.jvm(SimulatorOverhead.class, kernel)
                        .variable("OCL_ICD_VENDORS", "/usr/lib/oclgrind/liboclgrind-rt-icd.so")
                        .variable("OCLGRIND_NUM_THREADS", 1);
                ChildJvm counted = Measure.jvm(SimulatorOverhead.class, kernel)
                        .property("gpuprof.backend", "simulator")
                        .property("gpuprof.checks", "off");
                ratios.add(Double.parseDouble(counted.run().succeeded())
                        / Double.parseDouble(alone.run().succeeded()));
            }
            Measure.print("%-17s %.2f", kernel, Measure.median(ratios));
        }
    }

    public static void main(String[] arguments) {
        GpuRecording recording =
                System.getProperty("gpuprof.backend") == null ? null : GpuRecording.start(GpuConfig.defaults());
        Cl cl = new Cl();
        String name = arguments[0];
        Supplier<cl_mem> buffer = () -> cl.buffer(1 << 20);
        cl_kernel kernel =
                switch (name) {
                    case "saxpy" -> cl.kernel(name, 2f, buffer.get(), buffer.get());
                    case "reduce_divergent" -> cl.kernel(name, buffer.get(), buffer.get());
                    default -> cl.kernel(name, buffer.get(), buffer.get(), buffer.get(), 80);
                };
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long start = system.getProcessCpuTime();
        if (name.startsWith("matmul")) {
            cl.launch(kernel, new long[] {80, 80}, new long[] {16, 16});
        } else {
            cl.launch(kernel, new long[] {name.equals("saxpy") ? 1 << 18 : 1 << 16}, new long[] {256});
        }
        cl.finish();
        long nanos = system.getProcessCpuTime() - start;
        if (recording != null) {
            assertThat(recording.profile().counter("flops.fp32")).isPositive();
        }
        System.out.println(nanos);
    }
}
