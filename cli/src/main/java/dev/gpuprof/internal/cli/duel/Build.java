package dev.gpuprof.internal.cli.duel;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Native;
import dev.gpuprof.internal.duel.DuelProtocol;
import dev.gpuprof.internal.settings.Setting;
import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A class path with JMH benchmarks, and how to start JVMs on it. */
record Build(String name, String classPath, List<String> jvmArguments, Duration patience) {
    Side startListing(String regex) {
        return start(List.of(), List.of(DuelProtocol.LIST, regex));
    }

    Side startDuelling(DuelProtocol.Contest contest) {
        Side side = start(contest.jvmArguments(), List.of(DuelProtocol.RUN));
        // As an argument, a parameter's value would lose whatever the locale cannot spell.
        side.send(contest.encode());
        return side;
    }

    private Side start(List<String> ownArguments, List<String> arguments) {
        List<String> options = new ArrayList<>(ownArguments);
        Arrays.stream(Setting.values())
                .filter(setting -> System.getProperty(setting.key()) != null)
                .forEach(setting -> options.add("-D" + setting.key() + "=" + System.getProperty(setting.key())));
        options.addAll(jvmArguments);
        // A collector's threads take cores from a CPU device, in one build's turns more than in the other's.
        if (options.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            options.add("-XX:+UseSerialGC");
        }
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(options);
        // Our classes come first, so that a build needs no gpuprof, and an old one cannot change the protocol.
        command.addAll(List.of(
                "-Djmh.ignoreLock=true",
                "-cp",
                ownClassPath() + File.pathSeparator + classPath,
                DuelProtocol.MAIN_CLASS));
        command.addAll(arguments);
        return new Side(name, command, patience);
    }

    private static String ownClassPath() {
        return Stream.of(DuelProtocol.class, Setting.class, Native.class)
                .map(type -> type.getName().replace('.', '/') + ".class")
                .flatMap(resource -> Stream.of(resource, "META-INF/gpuprof/"))
                .distinct()
                .map(Build::rootOf)
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static String rootOf(String resource) {
        try {
            URL url = requireNonNull(Build.class.getResource("/" + resource));
            if (url.openConnection() instanceof JarURLConnection jar) {
                return Path.of(jar.getJarFileURL().toURI()).toString();
            }
            String path = Path.of(url.toURI()).toString();
            return path.substring(
                    0, path.length() - Path.of(resource).toString().length());
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
