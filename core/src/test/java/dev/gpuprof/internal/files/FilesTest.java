package dev.gpuprof.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gpuprof.internal.results.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
    private static final String TEXT = "caf\u00e9\t1\n";

    @TempDir
    Path temp;

    private Path file(byte[] bytes) throws IOException {
        return Files.write(temp.resolve("file"), bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheEncodingAndIsDropped(String charset) throws IOException {
        assertThat(TextFile.readWithByteOrderMark(file(("\uFEFF" + TEXT).getBytes(charset)), 100))
                .isEqualTo(TEXT);
    }

    @Test
    void anotherEncodingIsRefusedWithTheRemedy() throws IOException {
        String message = "Cannot read " + temp.resolve("file") + ": it is not UTF-8 text. Save it as UTF-8.";

        assertThatThrownBy(() -> TextFile.read(file(TEXT.getBytes(UTF_16)), 100))
                .hasMessage(message);
        assertThatThrownBy(() -> TextFile.read(file(TEXT.getBytes(ISO_8859_1)), 100))
                .hasMessage(message);
        assertThatThrownBy(() -> TextFile.readWithByteOrderMark(file(TEXT.getBytes(ISO_8859_1)), 100))
                .hasMessage(message);
    }

    @Test
    void aTestThatTimedOutCanStillRead() throws IOException {
        Path file = Files.writeString(temp.resolve("file"), TEXT);
        Thread.currentThread().interrupt();
        try {
            assertThat(List.of(TextFile.read(file, 100), TextFile.readWithByteOrderMark(file, 100)))
                    .containsOnly(TEXT);
        } finally {
            Thread.interrupted();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aListOfLeftoversThatWasSavedAgainIsRefusedRatherThanIgnored(String charset) throws IOException {
        String mark = charset.equals("UTF-8") ? "\uFEFF" : "";
        Path list = file((mark + "test cache 2030-01-01T10:00:00Z\n").getBytes(charset));

        assertThatThrownBy(() -> Leftovers.read(list)).hasMessageContaining("it is not as gpuprof wrote it");
    }

    @Test
    void onlyADelimiterAQuoteOrALineEndMakesACellQuoted() {
        List<String> cells = List.of("", "#", "#/op", " a ", "!", "a,b", "a\tb", "say \"x\"", "a\n", "\rb", "a\\", "");

        assertThat(Delimited.join(cells, ','))
                .isEqualTo(",#,#/op, a ,!,\"a,b\",a\tb,\"say \"\"x\"\"\",\"a\n\",\"\rb\",a\\,");
        assertThat(Delimited.join(cells, '\t'))
                .isEqualTo("\t#\t#/op\t a \t!\ta,b\t\"a\tb\"\t\"say \"\"x\"\"\"\t\"a\n\"\t\"\rb\"\ta\\\t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", " \t=1"})
    void aFormulaBecomesText(String cell) {
        assertThat(Delimited.asText(cell)).isEqualTo("'" + cell);
    }
}
