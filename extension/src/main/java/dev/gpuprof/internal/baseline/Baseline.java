package dev.gpuprof.internal.baseline;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.text.Excerpt;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks a profile against its committed baseline, or updates that. */
public final class Baseline {
    private static final Pattern NAME_PART = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ .,=+@()\\[\\]-]{0,150}");

    private Baseline() {}

    /** Returns how the profile differs, if it does. */
    public static Optional<String> check(String name, Profile profile) {
        if (!Arrays.stream(name.split("/", -1))
                .allMatch(part -> NAME_PART.matcher(part).matches())) {
            throw new GpuProfilingException(
                    "Bad baseline name \"" + Excerpt.line(name) + "\": it must stay inside the baseline "
                            + "folder. Use letters, digits and _ . - with / between folders, and start each part with a letter or digit.");
        }
        try {
            return check(name, profile, Settings.current()).map(Excerpt::message);
        } catch (InvalidPathException e) {
            throw new GpuProfilingException(
                    "Cannot use the baseline \"" + Excerpt.line(name) + "\": this JVM's file names are in "
                            + System.getProperty("sun.jnu.encoding") + ", and cannot hold \""
                            + Excerpt.line(e.getInput())
                            + "\". Run with a UTF-8 locale, such as LC_ALL=C.UTF-8, or keep names and folders to printable ASCII.",
                    e);
        }
    }

    private static Optional<String> check(String name, Profile profile, Settings settings) {
        Path path = settings.baselineDir().resolve(name + "." + profile.backendLabel() + ".tsv");
        BaselineUser user = BaselineUser.current();
        user.claim(name, path, settings);
        Readings now = new Readings(profile);
        boolean exists = Files.exists(path);
        BaselineFile file = exists ? BaselineParser.read(path) : BaselineFile.EMPTY;
        if (settings.updatesBaselines()) {
            new Update(name, path, now).apply(file);
            return Optional.empty();
        }
        if (!exists) {
            return Optional.of("There is no baseline " + path + ". Create it, review it and commit it:\n  "
                    + user.updateCommand(settings));
        }
        Differences differences = new Differences(file, now);
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of("The profile differs from the baseline " + path + ":\n" + differences
                        + "\nIf that is intended, accept it with:\n  " + user.updateCommand(settings));
    }
}
