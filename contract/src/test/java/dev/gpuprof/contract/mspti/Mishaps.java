package dev.gpuprof.contract.mspti;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static dev.gpuprof.contract.mspti.Scenarios.countsAndTimesKernels;
import static dev.gpuprof.contract.mspti.Scenarios.device;
import static dev.gpuprof.contract.mspti.Scenarios.launch;
import static dev.gpuprof.contract.mspti.Scenarios.mspti;
import static dev.gpuprof.contract.mspti.Scenarios.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.jna.Callback;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The {@link Scenarios} in which MSPTI or other code misbehaves. */
final class Mishaps {
    private Mishaps() {}

    static void printRefusal() {
        System.out.println(
                catchThrowable(() -> GpuRecording.start(GpuConfig.defaults())).getMessage());
    }

    static void countsKernelsWithoutTimes() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> launch(npu, "spin", 2));

        assertThat(profile).launches().isEqualTo(2);
        assertThatThrownBy(profile::kernelTime).hasMessageContaining("no time for 2 of 2 launches");
    }

    static void failsATimeLimitWithoutKernels() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> npu.launch("spin"));

        assertThatThrownBy(() -> assertThat(profile).kernelTime().isLessThan(Duration.ofSeconds(1)))
                .hasMessageContaining("activity");
    }

    static void countsUnnamedKernels() {
        AscendWorkload npu = new AscendWorkload();
        GpuProfile profile = record(() -> launch(npu, "spin", 2));

        assertThat(profile).kernel("(unnamed)").launches().isEqualTo(2);
        assertThatThrownBy(() -> assertThat(profile).doesNotLaunch("spin")).hasMessageContaining("without a name");
    }

    static void failsOnlyTheRecordingThatLostAKernel() {
        AscendWorkload npu = device();
        npu.register("lost", 1000);

        assertThatThrownBy(() ->
                        record(GpuConfig.defaults().withTimeout(Duration.ofMillis(200)), () -> npu.launch("lost")))
                .hasMessageContaining("operator \"lost\", which MSPTI has not delivered");
        assertThat(record(() -> launch(npu, "spin", 3))).launches().isEqualTo(3);
    }

    static void reportsDroppedRecords() {
        AscendWorkload npu = device();
        npu.register("dropped", 1000);

        assertThatThrownBy(record(() -> npu.launch("dropped"))::launches)
                .hasMessageContaining("MSPTI dropped 1 records");
    }

    // The unfinished buffer leaves MSPTI's cursor in mid-air for the next.
    static void reportsAnUnreadableBuffer() {
        AscendWorkload npu = device();
        npu.register("corrupt", 1000);
        GpuProfile spoiled = record(() -> {
            npu.launch("spin");
            npu.launch("corrupt");
        });

        assertThatThrownBy(spoiled::launches).hasMessageContaining("msptiActivityGetNextRecord with result 999");
        assertThat(record(() -> launch(npu, "spin", 3))).launches().isEqualTo(3);
    }

    static void refusesGraphReplays() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            npu.launch("spin");
            npu.call("fakeReplay");
            npu.launch("increment");
        });

        assertThatThrownBy(profile::launches).hasMessageContaining("the replay of a graph");
    }

    // That fills more buffers than gpuprof lends, and than the fake leaves unflushed.
    static void keepsUpBetweenRecordings() {
        AscendWorkload npu = device();
        for (int round = 0; round < 150; round++) {
            launch(npu, "increment", 100);
            LockSupport.parkNanos(2_000_000);
        }

        assertThat(record(() -> launch(npu, "spin", 3))).launches().isEqualTo(3);
    }

    static void noticesThatRecordsWereSwitchedOff() {
        assertThatThrownBy(() -> record(() -> mspti("msptiActivityDisable", 2)))
                .hasMessageStartingWith("Other code has switched MSPTI's records off.");
    }

    public interface BufferCallback extends Callback {
        void invoke(Pointer buffer, Pointer size, Pointer more);
    }

    private static final BufferCallback IGNORING = (buffer, size, more) -> {};

    static void noticesReplacedBufferCallbacks() {
        AscendWorkload npu = device();

        assertThatThrownBy(() -> record(GpuConfig.defaults().withFlushPeriod(Duration.ofHours(1)), () -> {
                    npu.launch("spin");
                    mspti("msptiActivityRegisterCallbacks", IGNORING, IGNORING);
                }))
                .hasMessageContaining("has replaced its buffer callbacks");
    }

    static void refusesWhenTheDeviceWasSetPastTheHooks() {
        AscendWorkload npu = new AscendWorkload(false);

        assertThatThrownBy(() -> record(() -> npu.launch("spin")))
                .hasMessageStartingWith("MSPTI 8.3 has seen no kernel");
    }

    static void startsOnceTheOtherSubscriberHasLeft() {
        long[] subscriber = new long[1];
        assertThat(mspti("msptiSubscribe", subscriber, 0L, 0L)).isZero();
        assertThatThrownBy(() -> GpuRecording.start(GpuConfig.defaults()))
                .hasMessageContaining("result 2: another profiler in this process has subscribed");

        mspti("msptiUnsubscribe", subscriber[0]);
        countsAndTimesKernels();
    }

    // JNA loads with RTLD_GLOBAL.
    static void refusesHooksWithoutAPreload() {
        try (NativeLibrary ahead = NativeLibrary.getInstance(AscendWorkload.inToolkit("libmspti.so"))) {
            assertThatThrownBy(() -> GpuRecording.start(GpuConfig.defaults()))
                    .hasMessageContainingAll("has loaded libmspti.so itself", "LD_PRELOAD=" + ahead.getName());
        }
    }

    static void haltsWithWorkInFlight() {
        AscendWorkload npu = device();
        assertThat(record(() -> npu.launch("spin"))).launches().isEqualTo(1);
        GpuRecording.start(GpuConfig.defaults());
        launch(npu, "spin", 500);
        Runtime.getRuntime().halt(0);
    }
}
