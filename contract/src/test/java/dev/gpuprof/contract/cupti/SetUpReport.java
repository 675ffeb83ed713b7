package dev.gpuprof.contract.cupti;

import static dev.gpuprof.contract.Recordings.record;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProblem;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.testkernels.Cuda;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Prints what a user would see: the config's problems, the library in use, and a launch's time. */
final class SetUpReport {
    private SetUpReport() {}

    public static void main(String[] arguments) throws IOException {
        if (System.getProperty("test.preload") != null) {
            System.load(System.getProperty("test.preload"));
        }
        List<GpuProblem> problems =
                GpuConfig.defaults().plusCounters("workItems").validate();
        problems.forEach(problem -> System.out.println(problem.message()));
        if (problems.stream().anyMatch(GpuProblem::isError)) {
            return;
        }
        Cuda cuda = FakeCuda.device(0);
        GpuProfile profile = record(() -> cuda.launch(cuda.kernel("k"), 1));
        System.out.println("took " + profile.kernelTime().toNanos() + " ns");
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("libcupti"))
                .map(line -> "using " + line.substring(line.indexOf('/')))
                .distinct()
                .forEach(System.out::println);
        try {
            record(() -> Cuda.call("fakeReportError", 1, "gone"));
        } catch (GpuProfilingException e) {
            System.out.println(e.getMessage());
        }
    }
}
