package dev.gpuprof.contract;

import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenClContractTest {
    @TempDir
    Path folder;

    private static UnaryOperator<ChildJvm> on(String backend) {
        Needs.pocl();
        Needs.oclgrind();
        return jvm ->
                jvm.property("gpuprof.backend", backend).property("test.workload", OpenClWorkload.class.getName());
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "simulator"})
    void keepsTheContractThroughJUnit(String backend) {
        ContractChecks.throughJUnit(folder, on(backend));
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "simulator"})
    void keepsTheContractThroughJmh(String backend) {
        ContractChecks.throughJmh(folder, true, on(backend));
    }
}
