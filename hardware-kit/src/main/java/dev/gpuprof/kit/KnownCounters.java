package dev.gpuprof.kit;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.KernelStats;
import dev.gpuprof.internal.backend.Counter;
import dev.gpuprof.internal.backend.Device;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.Cuda;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jocl.cl_kernel;

/** Compares a device's counters with what follows from arithmetic. */
final class KnownCounters {
    private static final int ITEMS = 1 << 20;
    private static final int SIDE = 1024;

    private final List<String> wrong = new ArrayList<>();
    private int checked;

    private KnownCounters() {}

    static String check(Device device) {
        KnownCounters counters = new KnownCounters();
        if (device.counters().isEmpty()) {
            return KitChecks.SKIPPED + device.whyNoCounters();
        } else if (device.backend() == Backend.ROCPROFILER) {
            counters.onRocm();
        } else if (Cl.class.getResource("known.ptx") == null) {
            return KitChecks.SKIPPED + "the kit was built without nvcc, so it lacks the CUDA twins";
        } else {
            counters.onCuda(new Cuda(device.index(), Cl.source("known.ptx")));
        }
        if (!counters.wrong.isEmpty()) {
            throw new AssertionError(counters.wrong.size() + " of " + counters.checked + " are off: "
                    + String.join(", ", counters.wrong));
        }
        return counters.checked + " known answers";
    }

    private void onRocm() {
        Cl cl = new Cl();
        cl_kernel increment = cl.kernel("increment", cl.buffer(4L * ITEMS));
        Runnable launch = () -> cl.launch(increment, new long[] {ITEMS}, new long[] {64});
        // A wave has 64 or 32 items.
        expect(launch, "rocprofiler:SQ_WAVES", ITEMS / 64, ITEMS / 32);
    }

    private void onCuda(Cuda cuda) {
        long in = cuda.allocate(256L * ITEMS);
        long out = cuda.allocate(256L * ITEMS);
        cuda.fill(in, 256L * ITEMS);
        int warps = ITEMS / 32;

        Runnable saxpy = () -> cuda.launch(cuda.kernel("saxpy", 2f, in, out), ITEMS / 64);
        expect(saxpy, "workItems", ITEMS, ITEMS);
        expect(saxpy, "flops.fp32", 2 * ITEMS, 2 * ITEMS);
        expect(saxpy, "flops.fp64", 0, 0);
        expect(saxpy, "instructions", 5 * ITEMS, 40 * ITEMS);
        expect(saxpy, "global.load.requests", 2 * warps, 2 * warps);
        expect(saxpy, "global.load.sectors", 8 * warps, 8 * warps);
        expect(saxpy, "global.store.requests", warps, warps);
        expect(saxpy, "global.store.sectors", 4 * warps, 4 * warps);
        expect(saxpy, "branches.divergent", 0, 0);
        expect(saxpy, "occupancy", 0.01, 1);
        expect(saxpy, "l2.hitRate", 0, 1);
        expect(
                () -> cuda.launch(cuda.kernel("copy_strided", in, out, 8), ITEMS / 64),
                "global.load.sectors",
                ITEMS,
                ITEMS);

        // 256 MiB, of which the L2 cache may hold up to half.
        Runnable copy = () -> cuda.launch(cuda.kernel("copy_strided", in, out, 1), ITEMS);
        expect(copy, "dram.read.bytes", 128.0 * ITEMS, 320.0 * ITEMS);
        expect(copy, "dram.write.bytes", 128.0 * ITEMS, 320.0 * ITEMS);

        Runnable product = () -> cuda.launch(cuda.kernel("matmul_tiled", in, in, out, 256), 16, 16, 16, 16);
        expect(product, "flops.fp32", 2.0 * 256 * 256 * 256, 2.0 * 256 * 256 * 256);

        // The hardware also counts a few passes that other traffic causes.
        Function<String, Runnable> transpose =
                name -> () -> cuda.launch(cuda.kernel(name, in, out, SIDE), SIDE / 32, SIDE / 32, 32, 32);
        double conflicts = 31.0 * SIDE * SIDE / 32;
        expect(transpose.apply("transpose_unpadded"), "shared.bankConflicts", conflicts, 1.1 * conflicts);
        expect(transpose.apply("transpose_padded"), "shared.bankConflicts", 0, 0.1 * conflicts);
    }

    private void expect(Runnable launch, String counter, double least, double most) {
        checked++;
        String range = least == most ? Double.toString(least) : least + " to " + most;
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults().plusCounters(counter))) {
            launch.run();
            KernelStats kernel = recording.profile().kernels().get(0);
            boolean addsUp = PortableCounters.find(counter).map(Counter::addsUp).orElse(true);
            double value = addsUp ? kernel.counter(counter) : kernel.ratio(counter);
            System.out.println(kernel.name() + " " + counter + ": " + value + ", expected " + range);
            if (!(value >= least && value <= most)) {
                wrong.add(counter + " of " + kernel.name());
            }
        } catch (GpuProfilingException e) {
            System.out.println(counter + ": " + e.getMessage());
            wrong.add(counter + " (not measured)");
        }
    }
}
