package dev.gpuprof.internal.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Says which build a results file belongs to. */
public final class Runs {
    private static final Instant STARTED = buildStart();
    private static final String MACHINE = read("/proc/sys/kernel/hostname") + read("/proc/sys/kernel/random/boot_id");

    private Runs() {}

    public static String started() {
        return STARTED.toString();
    }

    public static ResultFile.Run now(Path folder, String started) {
        CRC32 origin = new CRC32();
        origin.update((MACHINE + folder.toAbsolutePath().normalize()).getBytes(UTF_8));
        return new ResultFile.Run(
                started, Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(), Long.toHexString(origin.getValue()));
    }

    // Surefire's forks belong to the Maven that started them, directly or through a shell.
    private static Instant buildStart() {
        ProcessHandle self = ProcessHandle.current();
        return Stream.iterate(self.parent(), Optional::isPresent, each -> each.flatMap(ProcessHandle::parent))
                .limit(2)
                .map(each -> each.orElseThrow().info())
                .filter(info ->
                        info.commandLine().orElse("").contains("org.codehaus.plexus.classworlds.launcher.Launcher"))
                .findFirst()
                .orElse(self.info())
                .startInstant()
                .orElseGet(Instant::now);
    }

    private static String read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
