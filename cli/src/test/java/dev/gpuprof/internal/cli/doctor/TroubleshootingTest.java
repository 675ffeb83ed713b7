package dev.gpuprof.internal.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TroubleshootingTest {
    private static final Path ROOT = Path.of("..");
    private static final List<String> SOURCES =
            List.of("native/src", "core/src/main", "extension/src/main", "jmh-profiler/src/main", "cli/src/main");

    @Test
    void everyHeadingIsStillAMessage() throws IOException {
        List<String> sources = new ArrayList<>();
        for (String folder : SOURCES) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
                for (Path file : files.filter(each -> each.toString().matches(".*\\.(java|cpp|h)"))
                        .toList()) {
                    sources.add(withWholeStrings(Files.readString(file)));
                }
            }
        }
        List<String> headings = Files.readAllLines(ROOT.resolve("docs/troubleshooting.md")).stream()
                .filter(line -> line.startsWith("### "))
                .map(line -> line.substring("### ".length()).replace("`", ""))
                .toList();

        assertThat(headings).isNotEmpty().doesNotHaveDuplicates();
        assertThat(headings.stream().filter(heading -> sources.stream().noneMatch(source -> holds(source, heading))))
                .as("headings of docs/troubleshooting.md that no source file holds")
                .isEmpty();
    }

    /** Joins the literals that the formatters split across lines. */
    private static String withWholeStrings(String source) {
        return source.replaceAll("\"\\s*\\n\\s*(\\+\\s*)?\"", "").replace("\\\"", "\"");
    }

    private static boolean holds(String source, String heading) {
        return Stream.of(heading.split("…")).map(String::strip).allMatch(source::contains);
    }
}
