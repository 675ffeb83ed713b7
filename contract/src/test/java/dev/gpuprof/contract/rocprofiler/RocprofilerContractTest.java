package dev.gpuprof.contract.rocprofiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.contract.ContractChecks;
import dev.gpuprof.contract.ContractRunner;
import dev.gpuprof.testkernels.ChildJvm;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jmh.Main;

class RocprofilerContractTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"0.4", "0.5", "0.6", "1.0"})
    void keepsTheContractThroughJUnit(String sdk) {
        ContractChecks.throughJUnit(folder, jvm -> FakeRocm.install(jvm, sdk));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.4", "0.5", "0.6", "1.0"})
    void keepsTheContractThroughJmh(String sdk) {
        String output = ContractChecks.throughJmh(folder, false, jvm -> FakeRocm.install(jvm, sdk));

        assertThat(output).containsPattern(":gpu.time +thrpt +2 +15.000 +us/op");
    }

    @Test
    void capsAndWarnsOfABenchmarkThatNeverWaits() {
        ChildJvm jmh = new ChildJvm(Main.class, "FloodBenchmark -prof gpu -f 1 -wi 0 -i 1 -r 200ms".split(" "))
                .in(folder)
                .property("jmh.ignoreLock", true);
        ChildJvm.Outcome outcome = FakeRocm.install(jmh, "1.0").run();

        assertThat(outcome.succeeded()).contains(":gpu.launches");
        assertThat(outcome.all()).contains("does not wait for its kernels");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.4", "0.5", "0.6", "1.0"})
    void tracesAndCounts(String sdk) {
        ChildJvm jvm = checks(sdk, TracingChecks.class, CounterChecks.class)
                .variable("FAKE_ROCM_GPUS", "gfx90a,gfx942,-gfx1100");

        assertThat(jvm.run().succeeded()).contains("contract: 25 of 25 passed");
    }

    @ParameterizedTest(name = "with the functions of {0}")
    @ValueSource(strings = {"0.4", "1.0"})
    void managesCounterConfigs(String sdk) {
        assertThat(checks(sdk, ConfigChecks.class).run().succeeded()).contains("contract: 4 of 4 passed");
    }

    private ChildJvm checks(String sdk, Class<?>... classes) {
        String[] names = Stream.of(classes).map(Class::getName).toArray(String[]::new);
        return FakeRocm.install(new ChildJvm(ContractRunner.class, names).in(folder), sdk);
    }
}
