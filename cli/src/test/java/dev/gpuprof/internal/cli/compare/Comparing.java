package dev.gpuprof.internal.cli.compare;

import static dev.gpuprof.internal.cli.Samples.launches;
import static dev.gpuprof.internal.cli.Samples.metric;
import static dev.gpuprof.internal.cli.Samples.result;

import dev.gpuprof.internal.cli.Cli;
import dev.gpuprof.internal.cli.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Writes the sides of comparisons. Each is of a build of its own. */
abstract class Comparing {
    @TempDir
    Path temp;

    private int sets;

    Path folder(String... results) throws IOException {
        String name = "set" + sets++;
        return Samples.folder(
                temp.resolve(name),
                Stream.of(results)
                        .map(each -> each.replace("'origin':'", "'origin':'" + name))
                        .toArray(String[]::new));
    }

    Path jmh(String... benchmarks) throws IOException {
        String name = "jmh" + sets++;
        return Samples.file(
                temp.resolve(name + ".json"),
                "[" + String.join(",", benchmarks).replace("{'benchmark'", "{'jvm':'" + name + "','benchmark'") + "]");
    }

    static String compare(int exitCode, Object... arguments) {
        return Cli.run(Stream.concat(Stream.of("compare"), Stream.of(arguments)).toArray())
                .expect(exitCode);
    }

    static String time(long nanos) {
        return metric("total", "kernelTime", "time", "ns", nanos);
    }

    static String count(String name, long value) {
        return metric("total", name, "exact", "#", value);
    }

    static String kernel(String name, long launches) {
        return metric("kernel:" + name, "launches", "exact", "#", launches);
    }

    /** Adds members to a result. */
    static String with(String members, String result) {
        return result.replace("'eventsOmitted'", members + ",'eventsOmitted'");
    }

    static String inRun(String members, String result) {
        return result.replace("'origin'", members + ",'origin'");
    }

    static String unmeasured(String key, String why, String result) {
        return result.replace("'notMeasured':{}", "'notMeasured':{'" + key + "':'" + why + "'}");
    }

    static String ended(String outcome, String why, String result) {
        return result.replace("'outcome':'passed'", "'outcome':'" + outcome + "','failure':'" + why + "'");
    }
}
