package dev.gpuprof.jmh;

import dev.gpuprof.internal.backend.BackendReport;
import dev.gpuprof.internal.backend.Probe;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.internal.settings.Setting;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.shim.NativeFiles;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts a fork with libmspti.so in LD_PRELOAD, without which MSPTI sees no copies, and in 8.3 no kernels. */
final class MsptiPreload {
    private static @Nullable List<String> prefix;

    private MsptiPreload() {}

    /** @param backendOption what -prof gpu was given, if anything */
    static List<String> commandPrefix(@Nullable String backendOption, Collection<String> forkArguments) {
        Settings settings = Settings.current();
        String backend = Optional.ofNullable(backendOption)
                .or(() -> valueIn(forkArguments, Setting.BACKEND))
                .orElse(settings.backend());
        boolean enabled = valueIn(forkArguments, Setting.ENABLED)
                .map(Boolean::parseBoolean)
                .orElse(settings.enabled());
        // Asking every probe would start each vendor's driver in the host, for every run.
        boolean mayUseMspti = backend.equalsIgnoreCase(Backend.MSPTI.label())
                || (backend.equalsIgnoreCase(Backend.AUTO) && System.getenv("ASCEND_HOME_PATH") != null);
        return enabled && mayUseMspti && NativeFiles.unsupported().isEmpty() ? probeOnce(settings) : List.of();
    }

    private static Optional<String> valueIn(Collection<String> arguments, Setting setting) {
        String start = "-D" + setting.key() + "=";
        return arguments.stream()
                .filter(argument -> argument.startsWith(start))
                .reduce((earlier, later) -> later)
                .map(argument -> argument.substring(start.length()));
    }

    // Only the probe can tell that it is safe: preloading an MSPTI that misses a dependency aborts the fork.
    private static synchronized List<String> probeOnce(Settings settings) {
        if (prefix == null) {
            BackendReport report = new Probe(NativeFiles.extract(settings), settings).run(Backend.MSPTI, List.of());
            String others = Objects.requireNonNullElse(System.getenv("LD_PRELOAD"), "");
            prefix = report.library()
                    // The variable cannot hold a path with one of its separators.
                    .filter(path -> report.gainsFromPreload() && !path.contains(" ") && !path.contains(":"))
                    .map(path -> List.of("env", "LD_PRELOAD=" + path + (others.isEmpty() ? "" : ":" + others)))
                    .orElse(List.of());
        }
        return prefix;
    }
}
