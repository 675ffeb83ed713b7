package dev.gpuprof.contract.cupti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.CudaToolkit;
import dev.gpuprof.testkernels.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountersCommandTest {
    private static final String PORTABLE =
            "instructions flops.fp32 flops.fp64 global.load.requests global.load.sectors "
                    + "global.store.requests global.store.sectors shared.bankConflicts branches.divergent dram.read.bytes "
                    + "dram.write.bytes l2.hitRate occupancy";

    private static ChildJvm counters(String arguments) {
        return new ChildJvm(Main.class, ("counters " + arguments).split(" "));
    }

    private static ChildJvm.Outcome onRealCupti(String arguments) {
        ChildJvm.Outcome outcome = counters(arguments)
                .property("gpuprof.cupti", CudaToolkit.cupti())
                .run();
        assumeTrue(!outcome.err().contains("later ones crash"), "needs a CUPTI that works with no driver");
        return outcome;
    }

    private static ChildJvm.Outcome withNoDriver(String arguments, String options) {
        return FakeCuda.machine(counters(arguments), 130001, "fail.cuInit=100," + options)
                .run();
    }

    @Test
    void listsTheDevicesPresent() {
        assertThat(FakeCuda.machine(counters(""), 130001, "devices=3").run().succeeded())
                .contains("Fake GPU (cupti, device 0)", "The same counters as device 1.")
                .containsPattern("cupti:dram__bytes_op_read.sum +counter +# of things")
                .containsPattern("l2.hitRate +ratio");
    }

    @Test
    void checksASetOnTheSimulator() {
        Needs.oclgrind();
        ChildJvm good = counters("flops.fp32 arithmeticIntensity").property("gpuprof.backend", "simulator");
        ChildJvm.Outcome bad = counters("flops.fp23 occupancy")
                .property("gpuprof.backend", "simulator")
                .run();

        assertThat(good.run().succeeded()).isEqualTo("passes: 1");
        assertThat(bad.exitCode()).isEqualTo(1);
        assertThat(bad.out()).contains("Did you mean flops.fp32", "\"occupancy\" is not offered by simulator");
    }

    @Test
    void checksAChipWithNoDriver() {
        assertThat(withNoDriver("--chip gh100 instructions flops.fp32", "driverless=1")
                        .succeeded())
                .isEqualTo("passes: 2");
    }

    @Test
    void refusesAnUnknownChip() {
        ChildJvm.Outcome outcome = withNoDriver("--chip H100", "driverless=1");

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.err()).contains("Unknown chip \"H100\". This CUPTI knows GH100, GB202.");
    }

    @Test
    void survivesACuptiThatCrashesWithNoDriver() {
        ChildJvm.Outcome outcome = withNoDriver("--chip GH100", "");

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.err()).contains("crashed", "CUDA 12.6 to 13.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GH100", "GA100", "AD102", "GB202"})
    void resolvesThePortableNamesWithNvidiasLibrary(String chip) {
        ChildJvm.Outcome outcome = onRealCupti("--chip " + chip + " " + PORTABLE);
        assumeTrue(!outcome.err().contains("Unknown chip"), "needs a CUPTI that knows " + chip);

        assertThat(outcome.succeeded()).matches("passes: [2-9]");
    }

    @Test
    void countsPassesWithNvidiasLibrary() {
        assertThat(onRealCupti("--chip GH100 instructions dram.read.bytes dram.write.bytes occupancy")
                        .succeeded())
                .isEqualTo("passes: 1");
        assertThat(onRealCupti("--chip GA100 cupti:sm__throughput.avg.pct_of_peak_sustained_elapsed")
                        .succeeded())
                .isEqualTo("passes: 5");
    }

    @Test
    void namesEachBadMetricWithNvidiasLibrary() {
        ChildJvm.Outcome outcome = onRealCupti(
                "--chip GH100 instructions cupti:dram__bytes_read.summ cupti:launch__grid_size smsp__inst_executed.sum");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("Unknown counter", "cupti:smsp__inst_executed.sum"),
                        line -> assertThat(line).contains("Did you mean cupti:dram__bytes_read.sum"),
                        line -> assertThat(line).contains("\"cupti:launch__grid_size\" on GH100"));
    }
}
