package dev.gpuprof.internal.cli.command;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that commands write. */
public final class Output {
    private Output() {}

    public static void write(Path file, String text) {
        try {
            if (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)) {
                Files.writeString(file, text); // such as /dev/stdout
            } else {
                AtomicFile.write(file, text);
            }
        } catch (IOException e) {
            throw new GpuProfilingException(
                    "Cannot write " + file + ": " + AtomicFile.reason(e) + ". Choose another path.", e);
        }
    }

    /** A JSON file in a results folder would be read as a result next time. */
    public static void refuseOverwriting(Path output, Path... inputs) {
        Path written = output.toAbsolutePath().normalize();
        for (Path input : inputs) {
            Path read = input.toAbsolutePath().normalize();
            if (written.equals(read)
                    || (written.startsWith(read) && written.toString().endsWith(".json"))) {
                throw new GpuProfilingException(
                        "Cannot write " + output + ": it would be among the input " + input + ". Choose another path.");
            }
        }
    }
}
