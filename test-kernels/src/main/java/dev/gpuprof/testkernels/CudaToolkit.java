package dev.gpuprof.testkernels;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;

/** The installed CUDA toolkit. It is optional, even on CI. */
public final class CudaToolkit {
    private CudaToolkit() {}

    /** Skips the test if the toolkit has none of these files. */
    public static Path file(String... places) {
        Path home = Path.of(Objects.requireNonNullElse(System.getenv("CUDA_HOME"), "/usr/local/cuda"));
        Optional<Path> found =
                Arrays.stream(places).map(home::resolve).filter(Files::exists).findFirst();
        assumeTrue(found.isPresent(), "needs the CUDA toolkit's " + places[0]);
        return found.orElseThrow();
    }

    public static Path cupti() {
        return file("extras/CUPTI/lib64/libcupti.so", "lib64/libcupti.so");
    }
}
