package dev.gpuprof.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DocsTest {
    private static final Path ROOT = Path.of("..");

    private static List<Path> files(String folder, String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(ROOT.resolve(folder))) {
            return all.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    static Stream<Path> pages() throws IOException {
        return Stream.concat(
                Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CONTRIBUTING.md")), files("docs", ".md").stream());
    }

    private static Stream<String> matches(String regex, Path page) throws IOException {
        return Pattern.compile(regex).matcher(Files.readString(page)).results().map(match -> match.group(1));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void javaComesFromTheExamplesAndLinksLeadSomewhere(Path page) throws IOException {
        StringBuilder examples = new StringBuilder();
        for (Path file : files("examples/src", ".java")) {
            examples.append(Files.readString(file).replaceAll("\\s", ""));
        }

        assertThat(matches("(?s)```java\n(.*?)```", page))
                .allMatch(snippet -> examples.indexOf(snippet.replaceAll("\\s", "")) >= 0);
        assertThat(matches("]\\((?!https?:)([^)#]+)[)#]", page))
                .allMatch(link -> Files.exists(page.resolveSibling(link)));
    }
}
