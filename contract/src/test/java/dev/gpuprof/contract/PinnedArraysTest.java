package dev.gpuprof.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PinnedArraysTest {
    @ParameterizedTest
    @CsvSource({"opencl, G1", "opencl, Serial", "simulator, G1"})
    void leavesTheHeapAloneWhileJoclPinsArrays(String backend, String collector, @TempDir Path folder) {
        Needs.pocl();
        Needs.oclgrind();
        ChildJvm jvm = new ChildJvm(ContractRunner.class, JoclCases.class.getName())
                .in(folder)
                .property("gpuprof.backend", backend)
                .property("test.workload", OpenClWorkload.class.getName());

        assertThat(PinnedArrayCases.underPressure(jvm, collector).run().succeeded())
                .isEqualTo("contract: 5 of 5 passed");
    }
}
