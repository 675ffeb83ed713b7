package dev.gpuprof.internal.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.files.AtomicFile;
import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Writes and reads results files. */
public final class ResultsFolder {
    private static final int LONGEST_STEM = 120;

    private ResultsFolder() {}

    /** The hash keeps ids apart that differ only in signs, case or length. */
    public static Path fileOf(Path folder, ResultFile result) {
        String id = result.id();
        String stem = id.replaceAll("[^A-Za-z0-9._]+", "_").replaceFirst("^[._]+", "");
        String hash = UUID.nameUUIDFromBytes(id.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, 12);
        return folder.resolve(stem.substring(0, Math.min(LONGEST_STEM, stem.length())) + "-" + hash
                + (result.isSimulated() ? ".simulator" : "") + ".json");
    }

    public static Path write(Path folder, ResultFile result) {
        Path file = fileOf(folder, result);
        try {
            AtomicFile.write(file, JsonFile.write(result) + "\n");
            return file;
        } catch (IOException e) {
            throw new GpuProfilingException(
                    "Cannot write the results file " + file + ": " + AtomicFile.reason(e)
                            + ". Free some space, or set gpuprof.resultsDir to a folder that can be written.",
                    e);
        }
    }

    public static ResultFile read(Path file) {
        return parse(JsonFile.read(file));
    }

    public static ResultFile parse(JsonFile json) {
        JsonFile.Node root = json.root();
        if (!root.get("format").text().equals(Optional.of(ResultFile.FORMAT))) {
            throw json.refuse("it is not a gpuprof results file. Keep only those in a results folder");
        }
        double version = root.get("version").number().orElse(0);
        if (version != ResultFile.VERSION) {
            throw json.refuse(
                    version > ResultFile.VERSION
                            ? "its format version " + Units.number(version)
                                    + " is newer than this gpuprof knows. Upgrade gpuprof"
                            : "it has no valid format version. Run the tests again");
        }
        try {
            return root.as(ResultFile.class);
        } catch (RuntimeException e) {
            // Gson wraps what a record's constructor throws.
            throw json.refuse("it is damaged (" + JsonFile.brief(Objects.requireNonNullElse(e.getCause(), e))
                    + "). Run the tests again");
        }
    }
}
