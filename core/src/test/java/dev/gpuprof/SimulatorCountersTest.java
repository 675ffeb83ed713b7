package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.gpuprof.internal.profile.SourceLine;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jocl.cl_kernel;
import org.jocl.cl_program;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every expected value is a closed form. Each test runs at one fixed and two seeded random sizes. */
@Tag("simulator")
class SimulatorCountersTest extends OnDevice {
    static IntStream groups() {
        return IntStream.concat(
                IntStream.of(16), new Random(7).ints(1, 16).distinct().limit(2));
    }

    static IntStream tiles() {
        return new Random(11).ints(1, 5).distinct().limit(3);
    }

    private KernelStats run(String name, long[] global, long[] local, Object... arguments) {
        cl_kernel kernel = cl.kernel(name, arguments);
        GpuProfile profile = record(() -> cl.launch(kernel, global, local));
        assertThat(profile.profile.kernelErrors()).isEmpty();
        profile.profile.allKernels().requireChecks();
        return profile.kernel(name);
    }

    private KernelStats run(String name, long n, Object... arguments) {
        return run(name, new long[] {n}, new long[] {256}, arguments);
    }

    /** Names and values in turn. */
    private static void assertCounters(KernelStats kernel, Object... expected) {
        for (int i = 0; i < expected.length; i += 2) {
            assertThat(kernel.counter((String) expected[i]))
                    .as("%s of %s", expected[i], kernel.name())
                    .isEqualTo(((Number) expected[i + 1]).longValue());
        }
    }

    @ParameterizedTest
    @MethodSource("groups")
    void saxpy(int groups) {
        long n = 256L * groups;

        KernelStats kernel = run("saxpy", n, 2f, cl.buffer(4 * n), cl.buffer(4 * n));

        assertCounters(
                kernel,
                "workItems",
                n,
                "flops.fp32",
                2 * n,
                "flops.fp64",
                0,
                "global.load.bytes",
                8 * n,
                "global.store.bytes",
                4 * n);
        assertCounters(
                kernel,
                "global.load.requests",
                n / 16,
                "global.load.sectors",
                n / 4,
                "global.store.requests",
                n / 32,
                "global.store.sectors",
                n / 8);
        assertCounters(
                kernel,
                "shared.load.bytes",
                0,
                "constant.load.bytes",
                0,
                "branches.divergent",
                0,
                "barriers",
                0,
                "atomics",
                0);
        assertThat(kernel.counter("instructions") % n).isZero();
        assertThat(kernel.ratio("arithmeticIntensity")).isEqualTo(2.0 / 12);
    }

    @ParameterizedTest
    @MethodSource("groups")
    void stridedAndMisalignedCopies(int groups) {
        long n = 256L * groups;
        int k = groups % 11 + 1;

        KernelStats strided = run("copy_strided", n, cl.buffer(4 * n * k), cl.buffer(4 * n), k);
        KernelStats misaligned = run("copy_misaligned", n, cl.buffer(4 * (n + k)), cl.buffer(4 * n), k);

        assertThat(strided.ratio("global.load.sectorsPerRequest")).isEqualTo(Math.min(32, 4 * k));
        assertThat(strided.ratio("global.store.sectorsPerRequest")).isEqualTo(4);
        assertCounters(misaligned, "global.load.bytes", 4 * n, "global.load.sectors", n / 32 * (k % 8 == 0 ? 4 : 5));
    }

    @ParameterizedTest
    @MethodSource("tiles")
    void matrixProducts(int tiles) {
        long n = 16L * Math.min(3, tiles);
        long cube = n * n * n;
        Object[] arguments = {cl.buffer(4 * n * n), cl.buffer(4 * n * n), cl.buffer(4 * n * n), (int) n};

        KernelStats naive = run("matmul_naive", new long[] {n, n}, new long[] {16, 16}, arguments);
        KernelStats tiled = run("matmul_tiled", new long[] {n, n}, new long[] {16, 16}, arguments);

        // A warp is two rows of 16: it reads one word from each of two rows of a, and 16 words of b.
        assertCounters(
                naive,
                "flops.fp32",
                2 * cube,
                "global.load.bytes",
                8 * cube,
                "global.load.sectors",
                cube / 32 * (2 + 2));
        assertCounters(tiled, "flops.fp32", 2 * cube, "global.load.bytes", cube / 2, "global.store.bytes", 4 * n * n);
        assertCounters(
                tiled,
                "shared.load.bytes",
                8 * cube,
                "shared.store.bytes",
                cube / 2,
                "shared.bankConflicts",
                0,
                "barriers",
                2 * cube / 4096);
    }

    @ParameterizedTest
    @MethodSource("tiles")
    void transposes(int tiles) {
        long n = 32L * tiles;
        long warps = n * n / 32;
        Function<String, KernelStats> transpose = name ->
                run(name, new long[] {n, n}, new long[] {32, 32}, cl.buffer(4 * n * n), cl.buffer(4 * n * n), (int) n);

        KernelStats unpadded = transpose.apply("transpose_unpadded");

        assertCounters(
                transpose.apply("transpose_direct"),
                "global.load.sectors",
                4 * warps,
                "global.store.sectors",
                32 * warps);
        assertCounters(
                transpose.apply("transpose_padded"), "global.store.sectors", 4 * warps, "shared.bankConflicts", 0);
        assertCounters(
                unpadded,
                "global.store.sectors",
                4 * warps,
                "shared.bankConflicts",
                31 * warps,
                "barriers",
                tiles * tiles);
        assertThat(unpadded.kernel.lines("shared.bankConflicts").keySet())
                .extracting(SourceLine::number)
                .containsExactly(Cl.lineOf(Cl.source("known.cl"), "a column lies in one bank"));
    }

    @ParameterizedTest
    @MethodSource("groups")
    void reductions(int groups) {
        long n = 256L * groups;
        Function<String, KernelStats> reduce = name -> run(name, n, cl.buffer(4 * n), cl.buffer(4L * groups));
        // All 8 warps split in five steps, then 4, 2 and 1. Packed, only the first warp splits, below 32 active items.
        int scattered = 5 * 8 + 4 + 2 + 1 + 1;
        int packed = 5 + 1;
        // Warps times extra passes in each step, for two loads and a store.
        int conflicts = 3 * (4 * 1 + 2 * 3 + 7 + 7 + 7 + 3 + 1);

        KernelStats sequential = reduce.apply("reduce_sequential");

        assertCounters(
                reduce.apply("reduce_divergent"), "branches.divergent", scattered * groups, "shared.bankConflicts", 0);
        assertCounters(
                reduce.apply("reduce_conflicting"),
                "branches.divergent",
                packed * groups,
                "shared.bankConflicts",
                conflicts * groups);
        assertCounters(
                sequential,
                "branches.divergent",
                packed * groups,
                "shared.bankConflicts",
                0,
                "flops.fp32",
                255 * groups,
                "barriers",
                9 * groups);
    }

    @ParameterizedTest
    @MethodSource("groups")
    void histogram(int groups) {
        long n = 256L * groups;

        assertCounters(
                run("histogram", n, cl.buffer(4 * n), cl.buffer(64)),
                "atomics",
                n,
                "global.load.bytes",
                4 * n,
                "global.store.bytes",
                0);
    }

    @Test
    void vectorsDoublesConstantsCallsAndGroupCopies() {
        cl_program program = cl.build("""
                __attribute__((noinline)) float twice(float x, int i) { if (i & 1) return x + x; return x; }
                kernel void mixed(global float4* v, global double* d, constant float* c, global float* out) {
                    local float tile[64];
                    int i = get_global_id(0);
                    v[i] = mad(v[i], v[i], c[i]);
                    d[i] = sqrt(d[i]) / (d[i] + 3);
                    event_t copied = async_work_group_copy(tile, out, 64, 0);
                    wait_group_events(1, &copied);
                    out[64 + i] = twice(tile[i], i);
                }""", "-cl-opt-disable");
        cl_kernel mixed = cl.kernel(program, "mixed", cl.buffer(1024), cl.buffer(512), cl.buffer(256), cl.buffer(512));

        KernelStats kernel = record(() -> cl.launch(mixed)).kernel("mixed");

        assertCounters(
                kernel,
                "flops.fp32",
                64 * 8 + 32,
                "flops.fp64",
                64 * 2,
                "constant.load.bytes",
                256,
                "shared.store.bytes",
                256);
        assertCounters(
                kernel,
                "global.load.bytes",
                2 * 1024 + 2 * 512 + 256,
                "branches.divergent",
                2,
                "global.store.requests",
                3 * 2);
    }

    @Test
    void aQuotientIsFormedFromSumsAndEachLaunchHasItsOwnCounters() {
        cl_kernel near = cl.kernel("copy_strided", data, cl.buffer(4096), 1);
        cl_kernel far = cl.kernel("copy_strided", data, cl.buffer(4096), 8);

        GpuProfile profile = record(() -> {
            cl.launch(near, new long[] {192}, new long[] {64});
            cl.launch(far);
        });

        assertThat(profile.ratio("global.load.sectorsPerRequest")).isEqualTo((6 * 4 + 2 * 32) / 8.0);
        assertThat(profile.activities())
                .extracting(each -> each.counters().get("global.load.sectors"))
                .containsExactly(24L, 64L);
        assertThatThrownBy(() -> profile.counter("arithmeticIntensity")).hasMessageContaining("Read it with ratio");
        assertThatThrownBy(() -> profile.counter("dram.read.bytes")).hasMessageContaining("The cupti back end has it");
    }

    @Test
    void countersAreIdenticalAcrossJvmsEvenWhereAtomicsDecide() {
        Supplier<String> inNewJvm = () -> ChildJvm.calling(SimulatorCountersTest.class, "printCompaction")
                .property("gpuprof.backend", "simulator")
                .variable("OCLGRIND_NUM_THREADS", 8)
                .variable("OCLGRIND_QUICK", 1)
                .run()
                .succeeded();

        assertThat(inNewJvm.get()).contains("workItems=4096").isEqualTo(inNewJvm.get());
    }

    static void printCompaction() {
        GpuProfile profile = record(() -> {
            try (Cl cl = new Cl()) {
                String source =
                        "kernel void compact(global int* n, global int* out) { if (get_global_id(0) % 3) out[atomic_inc(n)] = 1; }";
                cl.launch(
                        cl.kernel(cl.build(source, ""), "compact", cl.buffer(4), cl.buffer(16_384)),
                        new long[] {4096},
                        new long[] {64});
            }
        });
        profile.activities().forEach(each -> System.out.println(new TreeMap<>(each.counters())));
    }

    @Test
    void theDeviceListsItsCounters() {
        List<GpuCounter> counters = Gpu.devices().get(0).counters();

        assertThat(counters).hasSize(20).allMatch(counter -> !counter.description()
                .isEmpty());
        assertThat(counters)
                .extracting(GpuCounter::name, GpuCounter::unit, GpuCounter::kind)
                .contains(
                        tuple("global.load.bytes", "B", GpuCounter.Kind.COUNT),
                        tuple("arithmeticIntensity", "flops/B", GpuCounter.Kind.RATIO));
    }
}
