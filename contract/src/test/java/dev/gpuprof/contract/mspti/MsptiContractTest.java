package dev.gpuprof.contract.mspti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.contract.ContractChecks;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MsptiContractTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"8.3, true", "26.0, false", "26.1, true", "later, false"})
    void keepsTheContractThroughJUnit(String generation, boolean preloaded) {
        ContractChecks.throughJUnit(folder, FakeToolkit.of(generation).preloaded(preloaded)::setUp);
    }

    // 8.3 sees no kernel unless the profiler adds the preload.
    @ParameterizedTest
    @ValueSource(strings = {"8.3", "26.0", "26.1", "later"})
    void keepsTheContractThroughJmhWhoseForkGetsThePreload(String generation) {
        FakeToolkit toolkit = FakeToolkit.of(generation);

        assertThat(ContractChecks.throughJmh(folder, false, toolkit::setUp))
                .containsPattern(":gpu.bytes.fromDevice.atLeast +thrpt +2 +256.000 +B/op")
                .doesNotContain("does not wait for its kernels");
    }
}
