package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jocl.cl_kernel;
import org.junit.jupiter.api.Test;

class RegionsTest extends OnDevice {
    @Test
    void regionsNestAndCarryTheCallersId() {
        GpuProfile profile = record(GpuConfig.defaults().plusDomains(GpuDomain.MARKER), () -> {
            try (GpuRegion outer = Gpu.region("a/b", -7)) {
                cl.launch(increment);
                try (GpuRegion inner = Gpu.region("größe 😀")) {
                    cl.write(data, 64);
                    Gpu.mark("here");
                }
                Gpu.region("idle").close();
            }
            cl.launch(spin);
        });

        assertThat(profile.activities())
                .extracting(GpuActivity::name, GpuActivity::regions, GpuActivity::externalId)
                .containsExactly(
                        tuple("increment", List.of("a/b"), OptionalLong.of(-7)),
                        tuple("clEnqueueWriteBuffer", List.of("a/b", "größe 😀"), OptionalLong.of(-7)),
                        tuple("here", List.of("a/b", "größe 😀"), OptionalLong.of(-7)),
                        tuple("spin", List.of(), OptionalLong.empty()));
        assertThat(profile.region("a/b").bytesToDevice()).isEqualTo(64);
        assertThat(profile.region("a/b").region("größe 😀").launches()).isZero();
        assertThat(profile.region("idle").activities()).isEmpty();
        assertThat(profile.region("a/b").busyTime())
                .isEqualTo(profile.kernel("increment").totalTime());
        assertThatThrownBy(() -> profile.region("idle").region("a/b")).hasMessageContaining("inside [idle]");
    }

    @Test
    void aRegionOpenedBeforeTheRecordingTagsItsWork() {
        try (GpuRegion early = Gpu.region("early")) {
            GpuProfile profile = record(() -> {
                try (GpuRegion late = Gpu.region("late")) {
                    cl.launch(increment);
                }
                cl.launch(increment);
            });

            assertThat(profile.activities())
                    .extracting(GpuActivity::regions)
                    .containsExactly(List.of("early", "late"), List.of("early"));
        }
        assertThat(record(() -> cl.launch(increment)).activities().get(0).regions())
                .isEmpty();
    }

    @Test
    void regionsOpenedBeforeTheLibraryIsLoadedTagTheirOwnThreads() {
        ChildJvm.calling(RegionsTest.class, "tagEarlyPlatformThreads").run().succeeded();
    }

    @Test
    void regionsOpenedBeforeTheLibraryIsLoadedTagTheirOwnVirtualThreads() {
        ChildJvm.calling(RegionsTest.class, "tagEarlyVirtualThreads")
                .on(Needs.jdk(21))
                .run()
                .succeeded();
    }

    static void tagEarlyPlatformThreads() throws Exception {
        tagEarlyThreads(Executors.newCachedThreadPool());
    }

    static void tagEarlyVirtualThreads() throws Exception {
        tagEarlyThreads(virtualThreads());
    }

    private static ExecutorService virtualThreads() throws ReflectiveOperationException {
        return (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }

    private static void tagEarlyThreads(ExecutorService pool) throws Exception {
        CountDownLatch opened = new CountDownLatch(8);
        CompletableFuture<Runnable> launch = new CompletableFuture<>();
        IntStream.range(0, 8)
                .forEach(task -> pool.execute(() -> {
                    try (GpuRegion region = task == 0 ? Gpu.unrecorded() : Gpu.region("task", task)) {
                        opened.countDown();
                        launch.join().run();
                    }
                    launch.join().run();
                }));
        pool.shutdown();
        try {
            opened.await();
            assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("libgpuprof", "jna");
            Gpu.devices();
            try (Cl cl = new Cl()) {
                cl_kernel kernel = cl.kernel("increment", cl.buffer(256));
                GpuProfile profile = record(() -> {
                    launch.complete(() -> cl.launch(kernel));
                    assertThat(pool.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
                });

                assertThat(profile.region("task").activities())
                        .map(each -> each.externalId().orElseThrow())
                        .containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L, 6L, 7L);
                assertThat(profile.launches()).isEqualTo(7 + 8);
            }
        } finally {
            launch.cancel(false);
        }
    }

    @Test
    void aRegionThatAnotherThreadClosedBetweenRecordingsTagsNothingMore() {
        GpuRecording first = GpuRecording.start(GpuConfig.defaults());
        GpuRegion region = Gpu.region("over");
        first.close();
        CompletableFuture.runAsync(region::close).join();

        GpuProfile profile = record(() -> {
            cl.launch(increment);
            Gpu.region("next").close();
            cl.launch(increment);
        });

        assertThat(profile.activities()).map(GpuActivity::regions).containsExactly(List.of(), List.of());
    }

    @Test
    void closingOutOfOrderOrElsewhereIsAnErrorThatChangesNothing() {
        GpuProfile profile = record(() -> {
            GpuRegion outer = Gpu.region("outer");
            GpuRegion inner = Gpu.region("inner");
            assertThatThrownBy(outer::close)
                    .hasMessageContaining("\"outer\" was closed while \"inner\" inside it is open");
            assertThatThrownBy(CompletableFuture.runAsync(inner::close)::join)
                    .hasMessageContaining("must be closed there");
            cl.launch(increment);
            inner.close();
            inner.close();
            outer.close();
        });

        assertThat(profile.activities().get(0).regions()).containsExactly("outer", "inner");
    }

    @Test
    void regionsStayRightOnAPool() throws InterruptedException {
        tagTasks(cl, increment, Executors.newFixedThreadPool(3));
    }

    @Test
    void regionsStayRightOnVirtualThreadsThatChangeCarriers() {
        assertThat(ChildJvm.calling(RegionsTest.class, "tagVirtualThreads")
                        .on(Needs.jdk(21))
                        .run()
                        .succeeded())
                .isEqualTo("done");
    }

    static void tagVirtualThreads() throws Exception {
        Gpu.devices();
        try (Cl cl = new Cl()) {
            tagTasks(cl, cl.kernel("increment", cl.buffer(256)), virtualThreads());
        }
        System.out.println("done");
    }

    private static void tagTasks(Cl cl, cl_kernel kernel, ExecutorService pool) throws InterruptedException {
        GpuProfile profile = record(() -> {
            IntStream.range(0, 60)
                    .forEach(task -> pool.execute(() -> {
                        try (GpuRegion region = Gpu.region("task " + task, task)) {
                            for (int i = 0; i <= task % 3; i++) {
                                LockSupport.parkNanos(200_000);
                                cl.launch(kernel);
                            }
                        }
                        cl.launch(kernel);
                    }));
            pool.shutdown();
            assertThat(pool.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
        });

        for (int task = 0; task < 60; task++) {
            assertThat(profile.region("task " + task).activities())
                    .extracting(GpuActivity::externalId)
                    .isEqualTo(Collections.nCopies(task % 3 + 1, OptionalLong.of(task)));
        }
        assertThat(profile.activities())
                .filteredOn(each -> each.regions().isEmpty())
                .hasSize(60);
    }
}
