package dev.gpuprof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Valid programs that plain Oclgrind gets wrong, and those that it cannot run. */
@Tag("simulator")
class SimulatorGuardsTest extends OnDevice {
    @Test
    void threadsWithTheirOwnContextsLoseNoWork() throws Exception {
        GpuProfile profile = record(() -> inThreads(4, thread -> {
            try (Cl own = new Cl()) {
                cl_mem values = own.buffer(1024);
                cl_kernel kernel = own.kernel("increment", values);
                IntStream.range(0, 50).forEach(i -> own.launch(kernel, new long[] {256}, new long[] {32}));
                assertThat(own.readInts(values, 256)).containsOnly(50);
            }
        }));

        assertThat(profile.counter("workItems")).isEqualTo(4 * 50 * 256);
    }

    @Test
    void aHundredThousandLaunchesCanQueueBehindAUserEvent() {
        assertThat(child("queueManyLaunches")
                        .property("gpuprof.checks", "off")
                        .run()
                        .succeeded())
                .isEqualTo("100000 100000");
    }

    static void queueManyLaunches() {
        Gpu.devices();
        Cl cl = new Cl();
        cl_mem values = cl.buffer(256);
        cl_kernel kernel = cl.kernel("increment", values);
        cl_event gate = CL.clCreateUserEvent(cl.context, null);
        GpuProfile profile = record(() -> {
            CL.clEnqueueMarkerWithWaitList(cl.queue, 1, new cl_event[] {gate}, null);
            IntStream.range(0, 100_000).forEach(i -> cl.launch(kernel, new long[] {1}, new long[] {1}));
            CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
        });
        System.out.println(profile.counter("workItems") + " " + cl.readInts(values, 1)[0]);
    }

    @Test
    void onlyTheApplicationAndWaitingCommandsKeepAUserEvent() {
        cl_event abandoned = CL.clCreateUserEvent(cl.context, null);
        assertThat(references(abandoned)).isEqualTo(1);
        CL.clReleaseEvent(abandoned);
        cl_event gate = CL.clCreateUserEvent(cl.context, null);

        GpuProfile profile = record(() -> {
            cl.launchAfter(gate, cl.queue, increment);
            CL.clRetainEvent(gate);
            CL.clReleaseEvent(gate);
            int whileAwaited = references(gate);
            CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
            CL.clReleaseEvent(gate);
            assertThat(whileAwaited).isEqualTo(2);
        });

        assertThat(profile.counter("workItems")).isEqualTo(64);
    }

    private static int references(cl_event event) {
        int[] count = new int[1];
        CL.clGetEventInfo(event, CL.CL_EVENT_REFERENCE_COUNT, 4, Pointer.to(count), null);
        return count[0];
    }

    @Test
    void waitingBehindAUserEventLeavesOtherThreadsFreeToWorkAndSetIt() throws Exception {
        cl_event gate = CL.clCreateUserEvent(cl.context, null);
        cl_command_queue other = cl.newQueue(0);
        cl_kernel wide = cl.kernel("copy_strided", data, cl.buffer(256), 8);

        GpuProfile profile = record(() -> {
            cl.launchAfter(gate, cl.queue, increment);
            CL.clFlush(cl.queue);
            Future<int[]> waiting = CompletableFuture.supplyAsync(() -> cl.readInts(data, 1));
            cl.launch(other, wide);
            CL.clFinish(other);
            assertThat(waiting).isNotDone();
            CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
            assertThat(waiting.get()).containsExactly(1);
        });

        // They ran in the opposite order, and each has its own counters.
        assertThat(profile.kernel("increment").counter("global.load.sectors")).isEqualTo(8);
        assertThat(profile.kernel("copy_strided").counter("global.load.sectors"))
                .isEqualTo(64);
    }

    @Test
    void anOutOfOrderQueuePassesABlockedCommandButNotABarrier() {
        cl_command_queue queue = cl.newQueue(CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        cl_event gate = CL.clCreateUserEvent(cl.context, null);
        int[] value = {-1};

        cl.launchAfter(gate, queue, increment);
        CL.clEnqueueReadBuffer(queue, data, true, 0, 4, Pointer.to(value), 0, null, null);
        CL.clEnqueueBarrierWithWaitList(queue, 0, null, null);
        cl.launch(queue, increment);

        assertThat(value).containsExactly(0);
        assertThat(cl.readInts(data, 1)).containsExactly(0);
        CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
        CL.clFinish(queue);
        assertThat(cl.readInts(data, 1)).containsExactly(2);
    }

    @Test
    void aCallbackSetAfterItsEventEndedIsStillCalled() throws InterruptedException {
        cl_event event = new cl_event();
        CountDownLatch called = new CountDownLatch(1);
        CL.clEnqueueMarkerWithWaitList(cl.queue, 0, null, event);
        cl.finish();

        CL.clSetEventCallback(event, CL.CL_COMPLETE, (ended, status, user) -> called.countDown(), null);

        assertThat(called.await(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aLaunchThatWasCancelledHasNoCounters() {
        cl_event gate = CL.clCreateUserEvent(cl.context, null);

        GpuProfile profile = record(() -> {
            cl.launchAfter(gate, cl.queue, increment);
            CL.clSetUserEventStatus(gate, -1);
        });

        assertThatThrownBy(() -> profile.counter("workItems"))
                .hasMessageContaining("1 of 1 launches ended with an error");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"x < 0 ? -x : x; 5", "(u << 3) | (u >> 29); -33", "u > b ? u - b : 0; -12", "(u & (u - 1)) == 0; 0"
            })
    void integerIdiomsRun(String expression, int expected) {
        cl_program program = cl.build(
                "kernel void idiom(global int* a, int x, uint b) { uint u = x; a[get_global_id(0)] = " + expression
                        + "; }",
                "-DOWN=1");

        GpuProfile profile = record(() -> cl.launch(cl.kernel(program, "idiom", data, -5, 7)));

        assertThat(cl.readInts(data, 1)).containsExactly(expected);
        assertThat(profile.counter("global.store.bytes")).isEqualTo(256);
        byte[] options = new byte[64];
        CL.clGetProgramBuildInfo(program, cl.device, CL.CL_PROGRAM_BUILD_OPTIONS, 64, Pointer.to(options), null);
        assertThat(new String(options, UTF_8).trim()).isEqualTo("-DOWN=1");
    }

    @Test
    void withoutALocalSizeARealisticOneIsChosenAndRecorded() {
        cl_program program = cl.build("kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fixed() {}", "");

        GpuProfile profile = record(() -> {
            cl.launch(increment, new long[] {1024}, null);
            cl.launch(cl.kernel(program, "fixed"), new long[] {64}, null);
        });

        assertThat(profile.activities())
                .map(each -> each.shape().orElseThrow().toString())
                .containsExactly("1024 / 256", "64 / 8");
        assertThat(profile.kernel("increment").ratio("global.load.sectorsPerRequest"))
                .isEqualTo(4);
    }

    @Test
    void aKernelThatCannotBeCreatedGivesTheReason() {
        cl_program program = cl.build("int missing(int); kernel void calls(global int* a) { a[0] = missing(1); }", "");

        GpuProfile profile = record(
                () -> assertThatThrownBy(() -> cl.kernel(program, "calls")).isInstanceOf(CLException.class));

        assertThatThrownBy(profile::launches)
                .hasMessageContainingAll("Oclgrind cannot run kernel \"calls\"", "missing");
    }

    @Test
    void aLaunchThatOclgrindAbortsHasNoCounters() {
        cl_program program = cl.build(
                "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void halves(global half* a) { a[0] = a[1] * a[2]; }",
                "-cl-ext=+cl_khr_fp16");

        GpuProfile profile = record(() -> cl.launch(cl.kernel(program, "halves", data)));

        assertThatThrownBy(() -> profile.counter("flops.fp32"))
                .hasMessageContainingAll("Oclgrind cannot run this", "line 2");
        assertThat(profile.profile.kernelErrors()).hasSize(1);
    }

    @Test
    void timesAreNotOffered() {
        GpuProfile profile = record(() -> cl.launch(increment));

        assertThatThrownBy(profile::kernelTime).hasMessageContaining("The simulator offers no times");
        assertThatThrownBy(profile.kernel("increment")::medianTime).isInstanceOf(GpuProfilingException.class);
        assertThat(profile.activities().get(0).duration()).isEmpty();
    }

    @Test
    void aLongSimulationSaysHowFarItHasComeAndTheJvmExitsDuringIt() {
        ChildJvm.Outcome outcome = child("simulateForEver").run();

        assertThat(outcome.succeeded())
                .contains("No progress for", "kernel \"endless\" (2 of 4 work-groups simulated)");
        assertThat(outcome.err())
                .contains("gpuprof: still waiting for kernel \"endless\" (2 of 4 work-groups simulated)");
    }

    static void simulateForEver() {
        GpuRecording recording = GpuRecording.start(GpuConfig.defaults().withTimeout(Duration.ofSeconds(2)));
        Cl cl = new Cl();
        String source = "kernel void endless(volatile global int* a) { while (get_group_id(0) == 2 && a[0] == 0) {} }";
        cl.launch(cl.kernel(cl.build(source, ""), "endless", cl.buffer(4)), new long[] {4}, new long[] {1});
        System.out.println(catchThrowable(recording::profile).getMessage());
    }

    @Test
    void aGroupTooLongForTheWarpModelKeepsItsOtherCounters() {
        assertThat(child("overflowTheTrace")
                        .property("gpuprof.checks", "off")
                        .run()
                        .succeeded())
                .contains("too many for the warp model");
    }

    static void overflowTheTrace() {
        GpuProfile profile = record(GpuConfig.defaults().withTimeout(Duration.ofMinutes(2)), () -> {
            Cl cl = new Cl();
            String source = "kernel void longest(volatile global int* a) { for (int i = 0; i < 250000; i++) {"
                    + "a[0];".repeat(32) + "} }";
            cl.launch(cl.kernel(cl.build(source, ""), "longest", cl.buffer(4)), new long[] {1}, new long[] {1});
        });
        assertThat(profile.counter("global.load.bytes")).isEqualTo(250_000L * 32 * 4);
        System.out.println(
                catchThrowable(() -> profile.counter("global.load.sectors")).getMessage());
    }

    @Test
    void aPluginThatCountsTheKnownKernelWronglyIsNotTrusted() {
        ChildJvm.Outcome outcome = child("printCompaction")
                .variable("OCLGRIND_BUILD_OPTIONS", "-Dbarrier=mem_fence")
                .run();

        assertThat(outcome.err()).contains("failed its self-test: barriers was 0 instead of 1");
    }

    static void printCompaction() {
        SimulatorCountersTest.printCompaction();
    }

    private static ChildJvm child(String method) {
        return ChildJvm.calling(SimulatorGuardsTest.class, method).property("gpuprof.backend", "simulator");
    }
}
