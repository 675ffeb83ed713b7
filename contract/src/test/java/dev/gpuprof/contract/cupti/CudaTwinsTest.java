package dev.gpuprof.contract.cupti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.CudaToolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CudaTwinsTest {
    @TempDir
    Path folder;

    private static List<String> kernelsOf(String file, String before) {
        return Pattern.compile(before + " (\\w+)\\(")
                .matcher(Cl.source(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Test
    void everyKnownKernelHasATwin() {
        assertThat(kernelsOf("known.cu", "__global__ void"))
                .isNotEmpty()
                .isEqualTo(kernelsOf("known.cl", "kernel void"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"known.cu", "basic.ptx"})
    void compilesWithNvidiasCompiler(String file) throws IOException, InterruptedException {
        Path source = Files.writeString(folder.resolve(file), Cl.source(file));
        Path log = folder.resolve("log");
        Process nvcc = new ProcessBuilder(
                        CudaToolkit.file("bin/nvcc").toString(), "-cubin", "-arch=sm_90", source.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(nvcc.waitFor(120, TimeUnit.SECONDS)).isTrue();
            assertThat(nvcc.exitValue()).as(Files.readString(log)).isZero();
        } finally {
            nvcc.destroyForcibly();
        }
    }
}
