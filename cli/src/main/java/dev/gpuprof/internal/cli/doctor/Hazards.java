package dev.gpuprof.internal.cli.doctor;

import dev.gpuprof.internal.backend.BackendReport;
import dev.gpuprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What works, but may hurt. */
final class Hazards {
    private static final Pattern POCL = Pattern.compile("(?i)\\bpocl (\\d{1,4})\\.\\d{1,4}");

    // Seen in 3.1 and gone in 7.1. The releases between have not been tried, so they are warned of too.
    private static final int FIRST_SAFE_POCL = 7;

    private Hazards() {}

    static List<String> of(BackendReport report) {
        List<String> hazards = new ArrayList<>(report.hazards());
        report.libraryVersion()
                .flatMap(version -> ofPocl(version, System.getenv("POCL_SIGFPE_HANDLER")))
                .ifPresent(hazards::add);
        return hazards;
    }

    static Optional<String> ofPocl(String platformVersions, @Nullable String handlerVariable) {
        Matcher pocl = POCL.matcher(platformVersions);
        if (!pocl.find() || Integer.parseInt(pocl.group(1)) >= FIRST_SAFE_POCL || "0".equals(handlerVariable)) {
            return Optional.empty();
        }
        return Optional.of(
                "Java's integer division by zero can return a value instead of throwing, once " + pocl.group()
                        + " is loaded. "
                        + (handlerVariable == null
                                ? "gpuprof prevents that in the JVMs that it records. For all others, set POCL_SIGFPE_HANDLER=0."
                                : "Change POCL_SIGFPE_HANDLER to 0."));
    }

    static List<String> ofThisJvm(Settings settings) {
        List<String> hazards = new ArrayList<>();
        ofTemporaryFolder(Path.of(System.getProperty("java.io.tmpdir"))).ifPresent(hazards::add);
        if (!settings.enabled()) {
            hazards.add("gpuprof.enabled is false, so nothing is recorded. Unset it, or GPUPROF_ENABLED.");
        }
        return hazards;
    }

    static Optional<String> ofTemporaryFolder(Path folder) {
        String remedy =
                " OpenCL bindings unpack their libraries there. Set java.io.tmpdir to a folder that allows execution.";
        try {
            Path file = Files.createTempFile(folder, "gpuprof", null);
            try {
                return file.toFile().setExecutable(true) && Files.isExecutable(file)
                        ? Optional.empty()
                        : Optional.of("The temporary folder is mounted noexec: " + folder + "." + remedy);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            return Optional.of("The temporary folder cannot be written: " + folder + "." + remedy);
        }
    }
}
