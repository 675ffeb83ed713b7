package dev.gpuprof.system.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.jna.NativeLibrary;
import dev.gpuprof.Gpu;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.IdleDriver;
import dev.gpuprof.testkernels.LaunchLoop;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Exact counts in bounded memory. These are the short forms; scripts/stress sets test.stress for the long ones. */
class LoadTest {
    static final boolean FULL = Boolean.getBoolean("test.stress");

    /** Half of the smallest leak that must be caught. */
    private static final int MOST_BYTES_PER_LAUNCH = 20;

    private static final int LAUNCHES_PER_TENTH = FULL ? 1_000_000 : 32_000;
    private static final int THREADS = 16;

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    /** @param device PoCL's: "basic" ends a kernel inside its launch, and "pthread" queues it as a GPU does */
    private static String run(String method, String device) {
        // The heap is touched at once, so that resident memory shows leaks and not the collector's habits.
        String output = ChildJvm.calling(LoadTest.class, method)
                .option("-Xmx64m")
                .option("-Xms64m")
                .option("-XX:+AlwaysPreTouch")
                .property("test.stress", FULL)
                .variable("POCL_DEVICES", device)
                .run()
                .succeeded();
        System.out.println(method + " on " + device + ": " + output.replace('\n', ' '));
        return output;
    }

    /** The bytes in use after each tenth of a load, which must end within 10% of where they began. */
    private static long[] steadyMemory(String load, String device) {
        long[] bytes = run(load, device).lines().mapToLong(Long::parseLong).toArray();
        assertThat(bytes).hasSize(10);
        assertThat(bytes[9]).isCloseTo(bytes[0], withinPercentage(10));
        return bytes;
    }

    @ParameterizedTest
    @CsvSource({"manyLaunches, pthread", "manyLaunches, basic", "manyThreads, pthread"})
    void aLaunchLeavesNothingBehind(String load, String device) {
        long[] bytes = steadyMemory(load, device);

        // A leak grows in every tenth, and a buffer only in those where it reaches a new size.
        long medianGrowth = IntStream.range(1, 10)
                .mapToLong(i -> bytes[i] - bytes[i - 1])
                .sorted()
                .toArray()[4];
        assertThat(medianGrowth / LAUNCHES_PER_TENTH)
                .as("bytes left by a launch")
                .isLessThan(MOST_BYTES_PER_LAUNCH);
    }

    /** The idle driver's launches are so many that a leak of a few bytes for each is over the 10%. */
    @ParameterizedTest
    @ValueSource(strings = {"manyIdleLaunches", "manyRecordings"})
    void tenTimesTheLoadTakesTheSameMemory(String load) {
        steadyMemory(load, "basic");
    }

    private static void inTenths(Runnable tenth) throws IOException {
        for (int i = 0; i < 10; i++) {
            tenth.run();
            System.out.println(bytesInUse());
        }
    }

    /** Resident memory, and the live objects that the touched heap hides from it. */
    private static long bytesInUse() throws IOException {
        System.gc();
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        // Otherwise a leak would first fill the free pages that PoCL's compiler has left.
        NativeLibrary.getProcess().getFunction("malloc_trim").invokeInt(new Object[] {0L});
        String status = Files.readString(Path.of("/proc/self/status"));
        return heap + 1024 * Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }

    /** Its list of activities is full within the first tenth. */
    private static GpuRecording startRecording() {
        return GpuRecording.start(GpuConfig.defaults().withActivityLimit(10_000));
    }

    static void manyLaunches() throws IOException {
        GpuRecording recording = startRecording();
        LaunchLoop loop = new LaunchLoop(false);
        inTenths(() -> loop.run(LAUNCHES_PER_TENTH, 100));
        assertThat(recording.profile().launches()).isEqualTo(loop.count()).isEqualTo(10L * LAUNCHES_PER_TENTH);
        assertThat(recording.profile().busyTime()).isEqualTo(recording.profile().kernelTime());
    }

    static void manyThreads() throws IOException {
        GpuRecording recording = startRecording();
        List<LaunchLoop> loops =
                Stream.generate(() -> new LaunchLoop(false)).limit(THREADS).toList();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        inTenths(() -> loops.stream()
                .map(loop -> CompletableFuture.runAsync(() -> loop.run(LAUNCHES_PER_TENTH / THREADS, 100), threads))
                .toList()
                .forEach(CompletableFuture::join));
        threads.shutdown();
        assertThat(recording.profile().launches())
                .isEqualTo(loops.stream().mapToLong(LaunchLoop::count).sum())
                .isEqualTo(10L * LAUNCHES_PER_TENTH);
    }

    static void manyIdleLaunches() throws IOException {
        int batch = 5000;
        int batches = FULL ? 2000 : 60;
        GpuRecording recording = startRecording();
        inTenths(() -> IntStream.range(0, batches).forEach(i -> {
            IdleDriver.launch(batch, false);
            // This driver can outrun the drain thread, and fill the buffer.
            recording.profile();
        }));
        assertThat(recording.profile().launches()).isEqualTo(10L * batches * batch);
        assertThat(recording.profile().busyTime())
                .isEqualTo(IdleDriver.KERNEL_TIME.multipliedBy(10L * batches * batch));
    }

    static void manyRecordings() throws IOException {
        Gpu.devices();
        LaunchLoop loop = new LaunchLoop(false);
        inTenths(() -> IntStream.range(0, FULL ? 1000 : 300).forEach(i -> {
            GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
            loop.run(1 + i % 5, 100);
            recording.close();
            assertThat(recording.profile().launches()).isEqualTo(1 + i % 5);
        }));
    }

    @Test
    void aStalledDrainLosesNothingWithinTheBufferAndReportsTheRest() {
        assertThat(run("stall", "basic")).startsWith("5001 Not measured: launches. 1 record was lost");
    }

    static void stall() {
        Gpu.devices();
        LaunchLoop loop = new LaunchLoop(false);
        for (int launches : new int[] {5000, 5001}) {
            Semaphore stalled = new Semaphore(0);
            Semaphore mayGoOn = new Semaphore(0);
            try (GpuRecording recording =
                            GpuRecording.start(GpuConfig.defaults().withBufferSize(5000 * 168));
                    GpuRecording witness = GpuRecording.start(GpuConfig.defaults())) {
                recording.onActivity(activity -> {
                    stalled.release();
                    mayGoOn.acquireUninterruptibly();
                });
                loop.run(1, 1);
                stalled.acquireUninterruptibly();
                loop.run(launches, 100);
                witness.profile();
                mayGoOn.release(10_000);
                System.out.print(recording.profile().launches() + " ");
            } catch (GpuProfilingException e) {
                System.out.print(e.getMessage());
            }
        }
    }

    @Test
    void tooManyNamesAreRefusedAndTotalsStayExact() {
        assertThat(ChildJvm.calling(LoadTest.class, "useTooManyNames").run().succeeded())
                .contains("more than 65536 distinct kernel names", "more than 65536 distinct region names");
    }

    static void useTooManyNames() {
        GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
        IdleDriver.launch(65_537, true);
        IntStream.rangeClosed(0, 65_536).forEach(i -> Gpu.region("region " + i).close());
        GpuProfile profile = recording.profile();
        assertThat(profile.launches()).isEqualTo(65_537);
        System.out.println(catchThrowable(profile::kernels).getMessage()
                + catchThrowable(() -> profile.region("region 1")).getMessage());
    }
}
