package dev.gpuprof.internal.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps each heading of docs/troubleshooting.md a text that a user can really meet, and search for. */
class TroubleshootingTest {
    private static final Path ROOT = Path.of("..");
    private static final List<String> SOURCES =
            List.of("native/src", "core/src/main", "extension/src/main", "jmh-profiler/src/main", "cli/src/main");
    private static final int SHORTEST_PHRASE = 12;

    // Comments and characters are matched too, so that a quote inside one starts no string.
    private static final Pattern TOKEN =
            Pattern.compile("//[^\\n]*|(?s:/\\*.*?\\*/)|'\\\\?.'|\"((?:[^\"\\\\]++|\\\\.)*+)\"");

    @Test
    void everyHeadingIsPartOfAMessage() throws IOException {
        List<String> stringsByFile = new ArrayList<>();
        for (String folder : SOURCES) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
                for (Path file : files.filter(each -> each.toString().matches(".*\\.(java|cpp|h)"))
                        .toList()) {
                    stringsByFile.add(String.join("\n", stringsIn(Files.readString(file))));
                }
            }
        }

        assertThat(headings())
                .isNotEmpty()
                .doesNotHaveDuplicates()
                .filteredOn(heading -> stringsByFile.stream()
                        .noneMatch(strings -> phrases(heading).allMatch(strings::contains)))
                .as("headings that are in the string literals of no source file")
                .isEmpty();
    }

    @Test
    void noHeadingIsShortEnoughToMatchByChance() throws IOException {
        assertThat(headings())
                .filteredOn(heading -> phrases(heading).allMatch(phrase -> phrase.length() < SHORTEST_PHRASE))
                .isEmpty();
    }

    @Test
    void onlyStringLiteralsCountAndSplitOnesAreJoined() {
        String source = """
                // a "line" comment
                /* a "block"
                   comment */
                if (c == '"') fail("Java's \\"first\\" half, "
                        + "and its second", path, "see http://there");
                refuse("C++ joins "
                       "without a plus");
                """;

        assertThat(stringsIn(source))
                .containsExactly(
                        "Java's \"first\" half, and its second", "see http://there", "C++ joins without a plus");
    }

    private static List<String> headings() throws IOException {
        return Files.readAllLines(ROOT.resolve("docs/troubleshooting.md")).stream()
                .filter(line -> line.startsWith("### "))
                .map(line -> line.substring("### ".length()))
                .toList();
    }

    /** The fixed parts of a heading. */
    private static Stream<String> phrases(String heading) {
        return Stream.of(heading.split("…")).map(String::strip);
    }

    private static List<String> stringsIn(String source) {
        List<String> strings = new ArrayList<>();
        int end = 0;
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            if (token.group(1) != null) {
                boolean continues =
                        end > 0 && source.substring(end, token.start()).matches("\\s*\\+?\\s*");
                String start = continues ? strings.remove(strings.size() - 1) : "";
                strings.add(start + token.group(1).replace("\\\"", "\""));
                end = token.end();
            }
        }
        return strings;
    }
}
