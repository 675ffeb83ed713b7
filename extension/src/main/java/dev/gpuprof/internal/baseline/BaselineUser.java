package dev.gpuprof.internal.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.files.AtomicFile;
import dev.gpuprof.internal.files.TextFile;
import dev.gpuprof.internal.results.Runs;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The test that is using a baseline. No two may use the same one, or each update would undo the other's. */
public record BaselineUser(String key, String className, String methodName) {
    private static final AtomicReference<@Nullable BaselineUser> CURRENT = new AtomicReference<>();
    private static final Map<Path, String> CLAIMS = new ConcurrentHashMap<>();

    public void begin() {
        CURRENT.set(this);
    }

    /** A new attempt at a test may update its baselines from another profile than the last one did. */
    public void forgetUpdates() {
        Update.forget(file -> key.equals(CLAIMS.get(inAnyCase(file))));
    }

    public void end() {
        CURRENT.compareAndSet(this, null);
    }

    /** The profiled test that is running; otherwise the outermost method of the class that called the assertion. */
    static BaselineUser current() {
        BaselineUser profiled = CURRENT.get();
        if (profiled != null) {
            return profiled;
        }
        List<StackWalker.StackFrame> frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(all -> all.filter(frame -> !isLibrary(frame.getDeclaringClass()))
                        .toList());
        StackWalker.StackFrame test = frames.stream()
                .filter(frame -> frame.getDeclaringClass() == frames.get(0).getDeclaringClass())
                .reduce((inner, outer) -> outer)
                .orElseThrow();
        return new BaselineUser(
                test.getClassName() + "#" + test.getMethodName(), test.getClassName(), test.getMethodName());
    }

    private static boolean isLibrary(Class<?> type) {
        return type.getName().startsWith("org.assertj.")
                || type.getName().contains("$ByteBuddy$")
                || (type.getName().startsWith("dev.gpuprof.")
                        && Objects.equals(
                                type.getProtectionDomain().getCodeSource(),
                                BaselineUser.class.getProtectionDomain().getCodeSource()));
    }

    void claim(String name, Path file, Settings settings) {
        String owner = CLAIMS.computeIfAbsent(inAnyCase(file), each -> ownerAmongForks(each, settings));
        if (!owner.equals(key)) {
            throw new GpuProfilingException("Two tests use the baseline \"" + name + "\": " + owner + " and " + key
                    + ". Give each its own name; in a parameterized test, add the arguments to it.");
        }
    }

    // Names that differ only in case are one file on some systems.
    private static Path inAnyCase(Path file) {
        return Path.of(file.toAbsolutePath().normalize().toString().toLowerCase(Locale.ROOT));
    }

    // The other JVMs of this build leave their claims beside the results.
    private String ownerAmongForks(Path baseline, Settings settings) {
        Path claim = settings.resultsDir()
                .resolve(".claims")
                .resolve(UUID.nameUUIDFromBytes(baseline.toString().getBytes(UTF_8))
                        .toString());
        String build = Runs.started() + "\n";
        try {
            String earlier = Files.exists(claim) ? TextFile.read(claim, 1 << 20) : "";
            if (earlier.startsWith(build)) {
                return earlier.substring(build.length());
            }
            AtomicFile.write(claim, build + key);
        } catch (IOException e) {
            // Writing the results file reports a bad folder.
        }
        return key;
    }

    /** What accepts the differences. */
    String updateCommand(Settings settings) {
        String backend = settings.backend().equals(Backend.AUTO) ? "" : settings.backend();
        if (Settings.underGradle()) {
            return "GPUPROF_BASELINE=update " + (backend.isEmpty() ? "" : "GPUPROF_BACKEND=" + backend + " ")
                    + "gradle test --rerun --tests " + quoted(className + "." + methodName);
        }
        return "mvn test -Dgpuprof.baseline=update " + (backend.isEmpty() ? "" : "-Dgpuprof.backend=" + backend + " ")
                + "-Dtest=" + quoted(className + "#" + methodName);
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
