package dev.gpuprof.contract.cupti;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gpuprof.contract.ContractChecks;
import dev.gpuprof.contract.PinnedArrayCases;
import dev.gpuprof.testkernels.CudaToolkit;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CuptiContractTest {
    @TempDir
    Path folder;

    /** 12.1, 12.9, 13.0 before its update, and 13.1: each has other record sizes. */
    @ParameterizedTest
    @ValueSource(ints = {18, 28, 130000, 130101})
    void keepsTheContractThroughJUnit(int version) {
        ContractChecks.throughJUnit(folder, jvm -> Fake.machine(jvm, version, ""));
    }

    @ParameterizedTest
    @ValueSource(ints = {28, 130001})
    void keepsTheContractThroughJmh(int version) {
        ContractChecks.throughJmh(folder, true, jvm -> Fake.machine(jvm, version, ""));
    }

    @Test
    void traces() {
        Fake.run(folder, jvm -> Fake.machine(jvm, 28, ""), TracingCases.class, WaitingCases.class, LossCases.class);
    }

    @Test
    void counts() {
        Fake.run(folder, jvm -> Fake.machine(jvm, 130001, ""), CounterCases.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"G1", "Serial"})
    void leavesTheHeapAloneWhileJcudaPinsArrays(String collector) {
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs x86-64, for JCuda's libraries");

        // JCuda unpacks its libraries into the temporary folder, and leaves them there.
        Fake.run(
                folder,
                jvm -> PinnedArrayCases.underPressure(Fake.machine(jvm, 28, ""), collector)
                        .property("java.io.tmpdir", folder),
                JcudaCases.class);
    }

    @Test
    void readsRecordsThroughNvidiasOwnIterator() {
        Fake.run(folder, jvm -> Fake.withRealIterator(jvm).property("test.real", true), TracingCases.class);
    }

    @Test
    void hearsNvidiasOwnNvtx() {
        CudaToolkit.file("include/nvtx3/nvToolsExt.h");
        assumeTrue(Files.exists(Fake.folder("").resolve("libnvtx-client.so")), "needs a build that found the toolkit");

        Fake.run(folder, jvm -> Fake.machine(jvm, 130000, ""), NvtxCases.class);
    }
}
