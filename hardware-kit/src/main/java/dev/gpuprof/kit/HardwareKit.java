package dev.gpuprof.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.contract.CaseRunner;
import dev.gpuprof.contract.Contract;
import dev.gpuprof.contract.CudaWorkload;
import dev.gpuprof.contract.OpenClWorkload;
import dev.gpuprof.internal.shim.NativeShim;
import dev.gpuprof.testkernels.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The hardware kit's one command. It runs each check in a JVM of its own, and writes a report. */
public final class HardwareKit {
    private static final Duration BUDGET = Duration.ofSeconds(285);
    private static final Duration LONGEST_CHECK = Duration.ofSeconds(90);

    /** A device, with the back end that records it. */
    private record Target(String backend, String device, UnaryOperator<ChildJvm> setUp) {}

    private record Run(boolean passed, String output) {
        /** A check ends with one line that sums it up. */
        String lastLine() {
            return output.strip().lines().reduce("no output", (earlier, later) -> later);
        }
    }

    private final Path folder;
    private final long deadline = System.nanoTime() + BUDGET.toNanos();
    private final StringBuilder report = new StringBuilder();
    private int logs;
    private int failures;

    private HardwareKit(Path folder) {
        this.folder = folder;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length > 1 || (arguments.length == 1 && arguments[0].startsWith("-"))) {
            System.err.println("usage: run [RESULTS_FOLDER]");
            System.exit(2);
        }
        Path folder = Path.of(
                        arguments.length == 0 ? "gpuprof-kit-" + Instant.now().getEpochSecond() : arguments[0])
                .toAbsolutePath();
        try {
            Files.createDirectory(folder);
        } catch (IOException e) {
            System.err.println("Cannot make the folder " + folder + " (" + e + "). Name one that does not exist yet.");
            System.exit(2);
        }
        System.exit(new HardwareKit(folder).runAll());
    }

    private int runAll() throws IOException, InterruptedException {
        say("gpuprof " + NativeShim.release() + " hardware kit, " + Instant.now() + ", Linux "
                + System.getProperty("os.version") + " on " + System.getProperty("os.arch"));
        List<Target> targets = new ArrayList<>(find("CUDA", "cupti", jvm -> jvm));
        for (Path driver : openClDrivers()) {
            // Shown one driver, the loader makes it the first platform.
            Path vendors = Files.createDirectories(folder.resolve("vendors").resolve(driver.getFileName() + ".d"));
            Files.copy(driver, vendors.resolve(driver.getFileName()));
            UnaryOperator<ChildJvm> only = jvm -> jvm.variable("OCL_ICD_VENDORS", vendors + "/");
            targets.addAll(find("OpenCL (" + driver.getFileName() + ")", "opencl", only));
            if (driver.getFileName().toString().startsWith("amdocl")) {
                targets.addAll(find("ROCm", "rocprofiler", only));
            }
        }
        for (int i = 0; i < targets.size(); i++) {
            check(targets.get(i), folder.resolve("device-" + i + ".cupti.txt"));
        }
        say(targets.isEmpty() ? "\nNo device was found." : "\n" + failures + " checks failed.");
        System.out.println("The report and the logs are in " + folder);
        return targets.isEmpty() ? 2 : Math.min(1, failures);
    }

    private List<Path> openClDrivers() throws IOException {
        Path vendors = Path.of(Objects.requireNonNullElse(System.getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors"));
        List<Path> drivers = List.of();
        if (Files.exists(vendors)) {
            try (Stream<Path> files = Files.walk(vendors, 1)) {
                drivers = files.filter(file -> file.toString().endsWith(".icd"))
                        .sorted()
                        .toList();
            }
        }
        if (drivers.isEmpty()) {
            say("OpenCL: unavailable. " + vendors + " names no driver.");
        }
        return drivers;
    }

    /** One device of each CUDA model, or the first of an OpenCL driver. */
    private List<Target> find(String label, String backend, UnaryOperator<ChildJvm> only)
            throws IOException, InterruptedException {
        Class<?> workload = backend.equals("cupti") ? CudaWorkload.class : OpenClWorkload.class;
        UnaryOperator<ChildJvm> setUp = jvm -> only.apply(jvm)
                .property("gpuprof.backend", backend)
                .property("test.workload", workload.getName())
                .property("gpuprof.cupti", Objects.requireNonNullElse(System.getenv("GPUPROF_CUPTI"), ""));
        Run found = run(setUp.apply(new ChildJvm(KitChecks.class, "devices")));
        say(label + ": " + (found.passed() ? "" : "unavailable. ") + found.lastLine());
        List<String> names = found.output()
                .lines()
                .filter(line -> line.startsWith(KitChecks.DEVICE))
                .map(line -> line.substring(KitChecks.DEVICE.length()))
                .toList();
        return names.stream()
                .distinct()
                .limit(backend.equals("cupti") ? names.size() : 1)
                .map(name ->
                        new Target(backend, name, jvm -> setUp.apply(jvm).property("test.device", names.indexOf(name))))
                .toList();
    }

    private void check(Target target, Path records) throws IOException, InterruptedException {
        say("\n" + target.device() + ", through " + target.backend());
        if (target.backend().equals("rocprofiler")) {
            say("  skipped  contract: it needs HIP's own calls, and the kit has only OpenCL kernels");
        } else {
            check(target, "contract", new ChildJvm(CaseRunner.class, Contract.class.getName()));
        }
        check(target, "counters", new ChildJvm(KitChecks.class, "counters"));
        check(target, "times", new ChildJvm(KitChecks.class, "times"));
        check(target, "launch, unprofiled", new ChildJvm(KitChecks.class, "plainCost"));
        check(target, "launch, profiled", new ChildJvm(KitChecks.class, "profiledCost"));
        if (target.backend().equals("cupti")) {
            check(target, "records", new ChildJvm(KitChecks.class, "records").property("gpuprof.cuptiDump", records));
        }
    }

    private void check(Target target, String name, ChildJvm jvm) throws IOException, InterruptedException {
        Run run = run(target.setUp().apply(jvm));
        String summary = run.lastLine();
        if (!run.passed()) {
            failures++;
            say("  FAILED   " + name + ": " + summary + " (see " + logs + ".log)");
        } else if (summary.startsWith(KitChecks.SKIPPED)) {
            say("  skipped  " + name + ": " + summary.substring(KitChecks.SKIPPED.length()));
        } else {
            say("  passed   " + name + ": " + summary);
        }
    }

    private Run run(ChildJvm jvm) throws IOException, InterruptedException {
        Path log = folder.resolve(++logs + ".log");
        long patience = Math.min(LONGEST_CHECK.toNanos(), deadline - System.nanoTime());
        if (patience <= 0) {
            return new Run(
                    false, Files.readString(Files.writeString(log, "not run: the kit's five minutes were over")));
        }
        Process child = jvm.in(folder)
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = child.waitFor(patience, TimeUnit.NANOSECONDS);
            String output = new String(Files.readAllBytes(log), UTF_8);
            if (!ended) {
                return new Run(false, "stopped after " + TimeUnit.NANOSECONDS.toSeconds(patience) + " s");
            }
            return new Run(
                    child.exitValue() == 0, child.exitValue() > 1 ? "crashed with " + child.exitValue() : output);
        } finally {
            child.descendants().forEach(ProcessHandle::destroyForcibly);
            child.destroyForcibly();
        }
    }

    // Written as it goes, since a bad driver can take the whole machine down.
    private void say(String line) throws IOException {
        System.out.println(line);
        Files.writeString(folder.resolve("report.txt"), report.append(line).append('\n'));
    }
}
