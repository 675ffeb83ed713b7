package dev.gpuprof.contract.cupti;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static dev.gpuprof.contract.Recordings.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Memory;
import dev.gpuprof.Gpu;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRegion;
import dev.gpuprof.KernelStats;
import dev.gpuprof.LaunchShape;
import dev.gpuprof.testkernels.Cuda;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class TracingCases extends OnFake {
    @AfterAll
    static void usedTheRealIteratorIfAskedTo() {
        assertThat(FakeCuda.calls("real.cuptiActivityGetNextRecord") > 0).isEqualTo(Boolean.getBoolean("test.real"));
    }

    @Test
    void describesALaunch() {
        long before = System.nanoTime();
        GpuProfile profile = record(() ->
                Cuda.call("cuLaunchKernel", cuda.kernel("f").handle, 2, 3, 4, 8, 4, 2, 1000, cuda.stream, 0L, 0L));

        KernelStats kernel = profile.kernel("f");
        LaunchShape shape = kernel.shapes().get(0);
        assertThat(shape.globalSize()).containsExactly(16L, 12L, 8L);
        assertThat(shape.localSize()).contains(List.of(8L, 4L, 2L));
        assertThat(shape.registers()).hasValue(24);
        assertThat(shape.sharedBytes()).hasValue(128 + 1000);
        assertThat(kernel.totalTime()).isEqualTo(Duration.ofNanos(24 * 2000));
        // CUPTI's own clock counts from 1970.
        assertThat(profile.activities().get(0).startNanos().orElseThrow() - before)
                .isBetween(-TimeUnit.HOURS.toNanos(1), TimeUnit.HOURS.toNanos(1));
    }

    @Test
    void findsAKernelByItsFullNameOrAUniqueShortOne() {
        GpuProfile profile = record(() -> {
            launch("_ZN2ns5scaleIfEEvPT_");
            launch("_ZN2ns5scaleIdEEvPT_");
            launch("_Z6reducePfi");
            launch("_Znonsense");
        });

        assertThat(profile.kernels())
                .extracting(KernelStats::name)
                .containsExactlyInAnyOrder(
                        "void ns::scale<float>(float*)",
                        "void ns::scale<double>(double*)",
                        "reduce(float*, int)",
                        "_Znonsense");
        assertThat(profile.kernel("reduce").launches()).isEqualTo(1);
        assertThatThrownBy(() -> profile.kernel("scale")).hasMessageContainingAll("<float>", "<double>");
    }

    @Test
    void survivesMissingNames() {
        FakeCuda.set("nullSymbols", 1);
        assertThat(record(() -> launch("late")).kernel("late").launches()).isEqualTo(1);

        FakeCuda.set("nullNames", 1);
        GpuProfile nameless = record(() -> launch("late"));
        assertThat(nameless.kernels()).extracting(KernelStats::name).containsExactly("(unnamed kernel)");
        assertThatThrownBy(() -> assertThat(nameless).doesNotLaunch("late")).hasMessageContaining("without a name");
    }

    @Test
    void aCppKernelThatRanIsNeverSaidToBeAbsent() {
        Runnable work = () -> {
            launch("reduce");
            launch("_ZN2ns5scaleIfEEvPT_");
        };
        GpuProfile filtered = record(GpuConfig.defaults().withKernelFilter("reduce|scale"), work::run);
        GpuProfile whole = record(work::run);

        assertThatThrownBy(() -> assertThat(filtered).doesNotLaunch("scale"))
                .hasMessageContaining("may have left some out");
        for (String name : List.of("scale", "scale<float>", "ns::scale", "ns::scale<float>")) {
            assertThatThrownBy(() -> assertThat(whole).doesNotLaunch(name)).hasMessageContaining("it had 1");
        }
        assertThatThrownBy(() -> assertThat(whole).doesNotLaunch("_ZN2ns5scaleIfEEvPT_"))
                .hasMessageContaining("demangled");
        assertThat(whole).doesNotLaunch("scale<double>");
    }

    @Test
    void aKernelThatCannotBeDemangledIsNeverSaidToBeAbsent() {
        String symbol = "_ZN2ns5scaleE$new";
        GpuProfile profile = record(() -> launch(symbol));

        for (String name : List.of("scale", "ns::scale", "void ns::scale<a::b>(float*, int)")) {
            assertThatThrownBy(() -> assertThat(profile).doesNotLaunch(name))
                    .hasMessageContaining("mangled name " + symbol);
        }
        assertThat(profile).doesNotLaunch("scal").kernel(symbol).launches().isOne();
    }

    @Test
    void countsARuntimeLaunchOnce() {
        GpuProfile profile = record(
                GpuConfig.defaults().plusDomains(GpuDomain.API), () -> Cuda.call("fakeRuntimeLaunch", "viaRuntime"));

        assertThat(profile.launches()).isEqualTo(1);
        assertThat(profile.apiCalls("cudaLaunchKernel")).isEqualTo(1);
        assertThat(profile.apiCalls("cuLaunchKernel")).isEqualTo(1);
        assertThat(profile.apiCalls("cuCtxSynchronize")).as("ours are hidden").isZero();
    }

    @Test
    void seesLaunchesWithAConfig() {
        Memory config = new Memory(56);
        config.clear();
        config.write(0, new int[] {5, 1, 1, 32, 1, 1}, 0, 6);
        config.setLong(32, cuda.stream);
        Runnable launch = () -> Cuda.call("cuLaunchKernelEx", config, cuda.kernel("ex").handle, 0L, 0L);

        assertThat(record(launch).kernelTime()).isEqualTo(Duration.ofNanos(5 * 2000));
        assertThat(record(() -> graphOf(launch)).launches()).isZero();
    }

    @Test
    void leavesOutARefusedLaunch() {
        GpuProfile profile = record(() -> {
            assertThatThrownBy(() -> cuda.launch(cuda.kernel("huge"), 1, 1, 4096, 1))
                    .hasMessage("cuLaunchKernel returned 1");
            launch("fine");
        });

        assertThat(profile.activities()).singleElement().satisfies(launch -> assertThat(launch.launchId())
                .hasValue(1));
    }

    @Test
    void countsAGraphsNodesWhenItRunsAndNotWhenItIsCaptured() {
        GpuProfile profile = record(() -> {
            long graph = graphOf(() -> {
                launch("first");
                launch("_Z6secondv");
                cuda.fill(0, 100);
                Cuda.call("cuMemcpyDtoDAsync_v2", 0L, 0L, 30L, cuda.stream);
            });
            cuda.launchGraph(graph);
            try (GpuRegion region = Gpu.region("again")) {
                cuda.launchGraph(graph);
                cuda.launchGraph(graph);
            }
        });

        assertThat(profile.kernel("first").launches()).isEqualTo(3);
        assertThat(profile.kernel("second").launches()).isEqualTo(3);
        assertThat(profile.filledBytes()).isEqualTo(300);
        assertThat(profile.bytesWithinDevice()).isEqualTo(90);
        assertThat(profile.region("again").launches()).isEqualTo(4);
    }

    @Test
    void filtersAGraphsKernels() {
        long graph = graphOf(() -> List.of("kept", "other").forEach(this::launch));

        GpuProfile profile = record(GpuConfig.defaults().withKernelFilter("kept"), () -> cuda.launchGraph(graph));

        assertThat(profile.kernels()).extracting(KernelStats::name).containsExactly("kept");
    }

    @Test
    void countsPeerCopiesByTheRouteThatTheyTook() {
        Runnable copy = () -> Cuda.call("cuMemcpyPeerAsync", 0L, 0L, 0L, 0L, 640L, cuda.stream);
        assertThat(record(copy).bytesWithinDevice()).isEqualTo(640);

        FakeCuda.set("noPeerAccess", 1);
        GpuProfile staged = record(copy);
        assertThat(List.of(staged.bytesFromDevice(), staged.bytesToDevice(), staged.bytesWithinDevice()))
                .containsExactly(640L, 640L, 0L);
    }

    @Test
    void expectsNoRecordOfAnEmptyCopy() {
        assertThat(record(() -> Cuda.call("cuMemcpyHtoD_v2", 0L, 0L, 0L)).bytesToDevice())
                .isZero();
    }

    @Test
    void followsAllocationsAndModules() {
        GpuProfile profile = record(() -> {
            Cuda.call("cuMemFree_v2", cuda.allocate(1000));
            Cuda own = Cuda.inNewContext(0, "");
            own.allocate(300);
            Cuda.call("cuCtxDestroy_v2", own.context);
            cuda.enter();
            Cuda.create("cuMemAllocManaged", 800L, 1);
        });

        assertThat(profile.allocatedBytes()).isEqualTo(2100);
        assertThat(profile.peakAllocatedBytes()).isEqualTo(1000);
        assertThat(profile.mappedBytes()).isEqualTo(800);
        assertThat(profile.builds()).isEqualTo(1);
    }

    @Test
    void tellsDevicesApart() {
        GpuProfile profile = record(() -> {
            launch("here");
            Cuda second = FakeCuda.device(1);
            second.launch(second.kernel("there"), 1);
        });

        assertThat(profile.onDevice(1).kernels()).extracting(KernelStats::name).containsExactly("there");
    }
}
