package dev.gpuprof.system.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.system.generated.Runner.Ending;
import dev.gpuprof.system.generated.Runner.Result;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * Runs generated kernels on PoCL and on the simulator, and compares every bit of their results. This is the short form;
 * scripts/stress sets test.stress for the long one. -Dtest.firstSeed=N tries other kernels.
 */
class GeneratedKernelsTest {
    private static final int FIRST_SEED = Integer.getInteger("test.firstSeed", 0);
    private static final int KERNELS = Boolean.getBoolean("test.stress") ? 5000 : 300;
    private static final int PER_JVM = 100;

    final List<String> failures = new ArrayList<>();
    final List<String> refusals = new ArrayList<>();

    @Test
    void theSimulatorComputesWhatPoclComputes() {
        Needs.pocl();
        Needs.oclgrind();

        for (int first = FIRST_SEED; first < FIRST_SEED + KERNELS; first += PER_JVM) {
            compare(first, first + PER_JVM);
        }

        System.out.printf("Of %d kernels, %d failed and %d were refused.%n", KERNELS, failures.size(), refusals.size());
        assertThat(failures).isEmpty();
        assertThat(refusals).hasSizeLessThanOrEqualTo(KERNELS / 100);
    }

    void compare(int first, int end) {
        CompletableFuture<String> onPocl = CompletableFuture.supplyAsync(() -> runner("pocl", first, end)
                .variable("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
                .variable("POCL_DEVICES", "basic")
                .run()
                .succeeded());
        List<Result> simulated = simulate(first, end);
        List<Result> expected = onPocl.join().lines().map(Result::parse).toList();
        for (int i = 0; i < end - first; i++) {
            judge(new GeneratedKernel(first + i), expected.get(i), simulated.get(i));
        }
    }

    private static ChildJvm runner(String device, int first, int end) {
        return new ChildJvm(Runner.class, device, Integer.toString(first), Integer.toString(end));
    }

    /** A crash is blamed on the kernel that was next, and a new JVM runs the rest. */
    private static List<Result> simulate(int first, int end) {
        List<Result> results = new ArrayList<>();
        while (first + results.size() < end) {
            ChildJvm.Outcome outcome = runner("simulator", first + results.size(), end)
                    .property("gpuprof.backend", "simulator")
                    .run();
            outcome.out().lines().filter(Result::isOne).map(Result::parse).forEach(results::add);
            if (first + results.size() < end) {
                results.add(
                        new Result(Ending.FAILED, "The JVM ended with " + outcome.exitCode() + ". " + outcome.err()));
            }
        }
        return results;
    }

    private void judge(GeneratedKernel kernel, Result expected, Result simulated) {
        String report = "Seed " + kernel.seed + ": %s\n%s";
        switch (simulated.ending()) {
            case RAN ->
                kernel.outputs
                        .firstDifference(expected.bytes(), simulated.bytes())
                        .ifPresent(difference -> failures.add(report.formatted(difference, kernel.asProgram())));
            case REFUSED -> refusals.add(report.formatted(simulated.message(), kernel.asProgram()));
            case FAILED -> failures.add(report.formatted(simulated.message(), kernel.asProgram()));
        }
    }
}
