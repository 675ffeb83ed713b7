package dev.gpuprof.system.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;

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
import org.junit.jupiter.params.provider.ValueSource;

/** Exact counts in bounded memory. These are the short forms; scripts/stress sets test.stress for the long ones. */
class LoadTest {
    static final boolean FULL = Boolean.getBoolean("test.stress");

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    private static String run(String method) {
        // The heap is touched at once, so that resident memory shows leaks and not the collector's habits.
        String output = ChildJvm.calling(LoadTest.class, method)
                .option("-Xmx64m")
                .option("-Xms64m")
                .option("-XX:+AlwaysPreTouch")
                .property("test.stress", FULL)
                .variable("POCL_DEVICES", method.equals("manyThreads") ? "pthread" : "basic")
                .run()
                .succeeded();
        System.out.println(method + ": " + output);
        return output;
    }

    @ParameterizedTest
    @ValueSource(strings = {"manyLaunches", "manyThreads", "manyRecordings"})
    void tenTimesTheLoadTakesTheSameMemory(String load) {
        String[] kilobytes = run(load).split(" ");

        assertThat(Long.parseLong(kilobytes[1])).isCloseTo(Long.parseLong(kilobytes[0]), withinPercentage(10));
    }

    /** Prints the resident kilobytes after the first tenth, and at the end. */
    private static void inTenths(Runnable tenth) throws IOException {
        tenth.run();
        String early = resident();
        IntStream.range(1, 10).forEach(i -> tenth.run());
        System.out.println(early + " " + resident());
    }

    private static String resident() throws IOException {
        return Files.readString(Path.of("/proc/self/status")).replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1");
    }

    static void manyLaunches() throws IOException {
        int tenth = FULL ? 1_000_000 : 200_000;
        GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
        LaunchLoop loop = new LaunchLoop(false);
        inTenths(() -> loop.run(tenth, 100));
        assertThat(recording.profile().launches()).isEqualTo(loop.count()).isEqualTo(10L * tenth);
        assertThat(recording.profile().busyTime()).isEqualTo(recording.profile().kernelTime());
    }

    static void manyThreads() throws IOException {
        int each = FULL ? 62_500 : 1000;
        GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
        List<LaunchLoop> loops =
                Stream.generate(() -> new LaunchLoop(false)).limit(16).toList();
        ExecutorService threads = Executors.newFixedThreadPool(16);
        inTenths(() -> loops.stream()
                .map(loop -> CompletableFuture.runAsync(() -> loop.run(each, 100), threads))
                .toList()
                .forEach(CompletableFuture::join));
        threads.shutdown();
        assertThat(recording.profile().launches())
                .isEqualTo(loops.stream().mapToLong(LaunchLoop::count).sum())
                .isEqualTo(160L * each);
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
        assertThat(run("stall")).startsWith("5001 Not measured: launches. 1 record was lost");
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
