package dev.gpuprof.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.contract.CudaSample;
import dev.gpuprof.contract.Workload;
import dev.gpuprof.internal.backend.Backends;
import dev.gpuprof.internal.text.Units;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.LongSupplier;

/** Runs one of the kit's checks, and prints a line that sums it up. It exits with 1 if the check fails. */
public final class KitChecks {
    static final String DEVICE = "device: ";
    static final String SKIPPED = "skipped: ";

    private static final int BATCHES = 15;
    private static final int LAUNCHES = 2000;

    private KitChecks() {}

    public static void main(String[] arguments) {
        try {
            System.out.println(run(arguments[0]));
            System.exit(0);
        } catch (RuntimeException | AssertionError | LinkageError e) {
            e.printStackTrace(System.out);
            System.out.println(Objects.requireNonNullElse(e.getMessage(), e.toString())
                    .strip()
                    .replaceAll("\\s+", " "));
            System.exit(1);
        }
    }

    private static String run(String check) {
        if (check.equals("plainCost")) {
            return cost();
        }
        // This arms the back end, which must come before the first use of the device.
        Backends backends = Backends.get();
        backends.unavailable().ifPresent(why -> {
            throw new GpuProfilingException(why.substring(why.indexOf(": ") + 2));
        });
        return switch (check) {
            case "devices" -> devices(backends);
            case "counters" -> KnownCounters.check(backends.devices().get(Integer.getInteger("test.device", 0)));
            case "times" -> times();
            case "profiledCost" -> profiledCost();
            case "records" -> records();
            default -> throw new IllegalArgumentException("There is no check " + check);
        };
    }

    private static String devices(Backends backends) {
        backends.devices().forEach(device -> System.out.println(DEVICE + device.name()));
        return Units.count(backends.devices().size(), "device", "devices") + "; "
                + backends.usable().get(0).libraryVersion().orElse("");
    }

    /** CUDA's events also span the gaps around a kernel, so the kernel is long and the median is taken. */
    private static String times() {
        LongSupplier timedLaunch = OwnTimes.ofLongKernel();
        System.out.println("a launch to warm up: " + timedLaunch.getAsLong() + " ns");
        double[] ratios = new double[9];
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            for (int i = 0; i < ratios.length; i++) {
                long[] theirs = new long[1];
                long ours = recording
                        .measure(() -> theirs[0] = timedLaunch.getAsLong())
                        .kernelTime()
                        .toNanos();
                System.out.println("gpuprof " + ours + " ns, the runtime's events " + theirs[0] + " ns");
                ratios[i] = (double) ours / theirs[0];
            }
        }
        double ratio = median(ratios);
        assertThat(ratio).as("our time over the runtime's").isBetween(0.95, 1.05);
        return String.format(Locale.ROOT, "ours are %.4f of the runtime's own", ratio);
    }

    private static String profiledCost() {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            String cost = cost();
            assertThat(recording.profile().kernel("increment").launches()).isEqualTo((long) BATCHES * LAUNCHES);
            return cost;
        }
    }

    private static String cost() {
        double[] micros = new double[BATCHES];
        try (Workload device = Workload.create()) {
            for (int batch = 0; batch < BATCHES; batch++) {
                long start = System.nanoTime();
                for (int i = 1; i <= LAUNCHES; i++) {
                    device.launch("increment");
                    if (i % 100 == 0) {
                        device.finish();
                    }
                }
                micros[batch] = (System.nanoTime() - start) / 1000.0 / LAUNCHES;
            }
        }
        return String.format(Locale.ROOT, "%.2f us each", median(micros));
    }

    private static String records() {
        CudaSample.record();
        return "a launch, a graph and copies came as expected";
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
