package dev.gpuprof.contract.mspti;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import dev.gpuprof.Gpu;
import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuActivity.Kind;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuDevice;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.GpuRegion;
import dev.gpuprof.GpuSubscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs in a child JVM. Each argument names a method here or in {@link Mishaps}, which throws if it fails. */
public final class Scenarios {
    private static final int RTLD_LAZY = 1;
    private static final int FP16 = 3;
    private static final int FP32 = 4;

    private Scenarios() {}

    public static void main(String[] scenarios) throws ReflectiveOperationException {
        for (String scenario : scenarios) {
            Stream.of(Scenarios.class, Mishaps.class)
                    .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                    .filter(method -> method.getName().equals(scenario))
                    .findFirst()
                    .orElseThrow()
                    .invoke(null);
        }
    }

    // Arming loads MSPTI, which must come before the kernels are registered.
    static AscendWorkload device() {
        assertThat(Gpu.devices()).isNotEmpty();
        return new AscendWorkload();
    }

    static GpuProfile record(GpuConfig config, Runnable work) {
        try (GpuRecording recording = GpuRecording.start(config)) {
            work.run();
            return recording.profile();
        }
    }

    static GpuProfile record(Runnable work) {
        return record(GpuConfig.defaults(), work);
    }

    static void launch(AscendWorkload npu, String kernel, int times) {
        for (int i = 0; i < times; i++) {
            npu.launch(kernel);
        }
    }

    static int mspti(String function, Object... arguments) {
        return NativeLibrary.getInstance(
                        AscendWorkload.inToolkit("libmspti.so"), Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY))
                .getFunction(function)
                .invokeInt(arguments);
    }

    private static List<GpuActivity> only(Kind kind, GpuProfile profile) {
        return profile.activities().stream()
                .filter(activity -> activity.kind() == kind)
                .toList();
    }

    static void countsAndTimesKernels() {
        AscendWorkload npu = device();
        long before = System.nanoTime();
        GpuProfile profile = record(() -> {
            launch(npu, "increment", 3);
            npu.launch("a launch that fails");
            launch(npu, "spin", 2);
        });

        assertThat(profile).launches().isEqualTo(5);
        assertThat(profile.kernelTime()).hasNanos(3 * AscendWorkload.INCREMENT_NANOS + 2 * AscendWorkload.SPIN_NANOS);
        GpuActivity last = only(Kind.KERNEL, profile).get(4);
        assertThat(last.name()).isEqualTo("spin");
        assertThat(last.launchId()).hasValue(5);
        assertThat(last.detail()).hasValue("KERNEL_AICORE");
        assertThat(last.device().orElseThrow().backend()).isEqualTo("mspti");
        assertThat(last.shape()).isEmpty();
        assertThat(last.threadName()).isEqualTo("java");
        // On the monotonic clock, which is decades away from MSPTI's.
        assertThat(last.startNanos().orElseThrow()).isCloseTo(before, within(TimeUnit.HOURS.toNanos(1)));
    }

    static void givesEachBlockExactlyItsOwnKernels() {
        AscendWorkload npu = device();
        List<GpuRecording> recordings = new ArrayList<>();
        for (int launches = 1; launches <= 40; launches++) {
            npu.launch("spin");
            try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
                launch(npu, "increment", launches * 5);
                recordings.add(recording);
            }
        }

        for (int i = 0; i < recordings.size(); i++) {
            assertThat(recordings.get(i).profile())
                    .doesNotLaunch("spin")
                    .launches()
                    .isEqualTo((i + 1) * 5L);
        }
    }

    static void keepsARegionToItsThread() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            try (GpuRegion hidden = Gpu.unrecorded()) {
                CompletableFuture.runAsync(() -> launch(npu, "spin", 3)).join();
            }
            try (GpuRegion region = Gpu.region("mine")) {
                launch(npu, "increment", 2);
            }
        });

        assertThat(profile).launches().isEqualTo(5);
        assertThat(profile).region("mine").launches().isEqualTo(2);
    }

    static void keepsTheRegionsOfBusyThreadsApart() {
        AscendWorkload npu = device();
        Consumer<String> work = kernel -> {
            for (int i = 0; i < 300; i++) {
                try (GpuRegion region = Gpu.region(kernel)) {
                    npu.launch(kernel);
                }
            }
        };
        GpuProfile profile = record(() -> {
            CompletableFuture<Void> other = CompletableFuture.runAsync(() -> work.accept("spin"));
            work.accept("increment");
            other.join();
        });

        assertThat(profile).region("spin").doesNotLaunch("increment").launches().isEqualTo(300);
        assertThat(profile).region("increment").doesNotLaunch("spin").launches().isEqualTo(300);
    }

    static void refusesToGuessBetweenRegions() {
        AscendWorkload npu = new AscendWorkload(false);
        GpuProfile profile = record(() -> {
            try (GpuRegion first = Gpu.region("first")) {
                CompletableFuture.runAsync(() -> {
                            try (GpuRegion second = Gpu.region("second")) {
                                npu.launch("spin");
                            }
                        })
                        .join();
            }
        });

        assertThatThrownBy(profile::launches).hasMessageContaining("MSPTI did not say which thread");
    }

    static void readsWhileAnotherThreadKeepsLaunching() {
        AscendWorkload npu = device();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                launch(npu, "spin", 10);
                npu.copyToDevice(16);
                LockSupport.parkNanos(50_000);
            }
        });
        for (int i = 0; i < 20; i++) {
            assertThat(record(() -> launch(npu, "increment", 7)))
                    .kernel("increment")
                    .launches()
                    .isEqualTo(7);
        }
        done.set(true);
        other.join();
    }

    static void recordsMemoryWithoutTimes() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            npu.copy(100, AscendWorkload.TO_DEVICE);
            npu.copy(200, AscendWorkload.FROM_DEVICE);
            npu.copy(300, AscendWorkload.WITHIN_DEVICE);
            npu.copy(1, AscendWorkload.HOST_TO_HOST);
            npu.copy(2, AscendWorkload.ANY_DIRECTION);
            npu.fill(400);
            npu.allocate(Integer.MAX_VALUE); // fails
            npu.allocate(500).run();
        });

        assertThat(profile.activities())
                .allMatch(activity ->
                        activity.duration().isEmpty() && activity.queue().isEmpty())
                .extracting(GpuActivity::kind, activity -> activity.bytes().orElseThrow())
                .containsExactly(
                        tuple(Kind.COPY_TO_DEVICE, 100L),
                        tuple(Kind.COPY_FROM_DEVICE, 200L),
                        tuple(Kind.COPY_WITHIN_DEVICE, 300L),
                        tuple(Kind.FILL, 400L),
                        tuple(Kind.ALLOCATION, 500L),
                        tuple(Kind.RELEASE, 500L));
        assertThatThrownBy(profile::bytesToDevice).hasMessageContainingAll("at least 100", "bypass its hooks");
    }

    static void recordsCollectives() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            npu.allReduce(1024, FP16);
            npu.allReduce(10, FP32);
        });

        assertThat(profile).communicatedBytes().isEqualTo(1024 * 2 + 10 * 4);
        GpuActivity first = only(Kind.COMMUNICATION, profile).get(0);
        assertThat(first.name()).isEqualTo("hcom_allReduce_");
        assertThat(first.detail()).hasValue("group world, 1024 x fp16, RING");
        assertThat(first.duration()).hasValue(Duration.ofNanos(4000));
        assertThat(profile.launches()).isZero();
    }

    static void refusesAnUnknownDataType() {
        AscendWorkload npu = device();

        assertThatThrownBy(record(() -> npu.allReduce(8, 13))::communicatedBytes)
                .hasMessageContaining("A collective had the data type 13");
    }

    static void recordsMarkers() {
        AscendWorkload npu = device();
        npu.mark("too early");
        GpuProfile profile = record(GpuConfig.defaults().plusDomains(GpuDomain.MARKER), () -> {
            npu.mark("step");
            npu.range("phase");
            npu.launch("spin");
        });

        assertThat(only(Kind.MARK, profile))
                .allMatch(mark -> mark.duration().isPresent() && mark.detail().isEmpty())
                .extracting(GpuActivity::name)
                .containsExactly("step", "phase");
    }

    static void tellsListenersOfRuntimeAndHcclCalls() {
        AscendWorkload npu = device();
        List<String> calls = new ArrayList<>();
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
                GpuSubscription listening = recording.onApiCall(call -> calls.add(call.toString()))) {
            npu.allReduce(1000, FP16);
            npu.finish();
            npu.launch("spin");
            assertThat(recording.profile()).launches().isEqualTo(1);
        }
        assertThat(calls)
                .containsExactly(
                        "enter HcclAllReduce",
                        "exit HcclAllReduce",
                        "enter aclrtSynchronizeStream",
                        "exit aclrtSynchronizeStream",
                        "enter aclrtLaunchKernel",
                        "exit aclrtLaunchKernel");

        GpuProfile traced = record(GpuConfig.defaults().withApiFunctions("aclrtMemset"), () -> npu.fill(8));
        assertThat(only(Kind.API_CALL, traced)).hasSize(1);
    }

    static void marksHcclCallsWithoutCountingTheirBytesTwice() {
        AscendWorkload npu = device();
        GpuProfile profile =
                record(GpuConfig.defaults().plusDomains(GpuDomain.MARKER), () -> npu.allReduce(1000, FP16));

        assertThat(profile).communicatedBytes().isEqualTo(2000);
        assertThat(only(Kind.MARK, profile))
                .extracting(GpuActivity::name, mark -> mark.detail().orElseThrow())
                .containsExactly(tuple("HcclAllReduce", "group world, 0.5 GB/s"));
    }

    static void recordsApiCallsFromActivities() {
        AscendWorkload npu = device();
        GpuProfile profile = record(GpuConfig.defaults().plusDomains(GpuDomain.API), () -> {
            npu.launch("spin");
            npu.finish();
        });
        long kernel = only(Kind.KERNEL, profile).get(0).correlationId();

        assertThat(only(Kind.API_CALL, profile))
                .allMatch(call -> call.returnCode().isEmpty())
                .extracting(GpuActivity::name, call -> call.correlationId() == kernel)
                .containsExactly(
                        tuple("aclrtLaunchKernel", true), tuple("spin", true), tuple("aclrtSynchronizeStream", false));
    }

    static void countsKernelsButNoZeroCopiesPastTheHooks() {
        AscendWorkload npu = new AscendWorkload(false);
        GpuProfile profile = record(() -> {
            npu.copyToDevice(64);
            launch(npu, "spin", 4);
        });

        assertThat(profile).launches().isEqualTo(4);
        assertThatThrownBy(profile::bytesToDevice).hasMessageContainingAll("None was seen", "only in part");
    }

    static void seesCopiesPastTheHooks() {
        AscendWorkload npu = device();

        assertThatThrownBy(record(() -> npu.copyToDevice(64))::bytesToDevice).hasMessageContaining("at least 64");
    }

    static void refusesWhatNeedsThePreload() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            npu.copyToDevice(64);
            npu.launch("spin");
        });

        assertThat(profile).launches().isEqualTo(1);
        assertThatThrownBy(profile::bytesToDevice)
                .hasMessageContainingAll(
                        "does not observe the TRANSFER domain",
                        "LD_PRELOAD=" + AscendWorkload.inToolkit("libmspti.so"));
    }

    static void ignoresTheApplicationsOwnExternalIds() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            assertThat(mspti("msptiActivityPushExternalCorrelationId", 2, 99L)).isZero();
            launch(npu, "spin", 3);
            assertThat(mspti("msptiActivityPopExternalCorrelationId", 2, new long[1]))
                    .isZero();
        });

        assertThat(profile).launches().isEqualTo(3);
    }

    static void offersNoCounters() {
        assertThat(GpuConfig.defaults().plusCounters("flops.fp32").validate())
                .singleElement()
                .asString()
                .contains("MSPTI has no per-kernel counters.");
    }

    static void refusesARegionOpenedBeforeTheRecording() {
        AscendWorkload npu = device();
        try (GpuRegion early = Gpu.region("early")) {
            assertThatThrownBy(record(() -> npu.launch("spin"))::launches)
                    .hasMessageContaining("MSPTI cannot follow a region");
        }
    }

    static void putsKernelsAndCopiesOnTheSameDevice() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            npu.setDevice(1);
            npu.copyToDevice(8);
            npu.launch("spin");
        });

        assertThat(Gpu.devices())
                .extracting(GpuDevice::name)
                .containsExactly("Ascend 910B/C (id 1)", "Ascend 910B/C (id 3)");
        assertThat(profile.activities())
                .extracting(activity -> activity.device().orElseThrow().index())
                .containsExactly(1, 1);
    }
}
