package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.profile.KernelError;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.ProfileText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jocl.cl_kernel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which line gets the blame when a program is made of several texts. */
@Tag("simulator")
class SimulatorSourcesTest extends OnDevice {
    private static final String STORE = "void put(global int* y, int i) { y[i] = get_global_id(0); }";

    @TempDir
    Path folder;

    private cl_kernel build(String header, String body) throws IOException {
        Files.writeString(folder.resolve("put.h"), header);
        String source = "#include \"put.h\"\nkernel void k(global int* y) {\n// innocent\n" + body + "\n}";
        return cl.kernel(cl.build(source, "-cl-opt-disable -I " + folder), "k", cl.buffer(256));
    }

    private Profile run(cl_kernel kernel) {
        return record(() -> cl.launch(kernel)).profile;
    }

    @Test
    void includedCodeHasItsOwnText() throws IOException {
        Profile profile = run(build("\n\n" + STORE, "put(y, 1000 + get_global_id(0));"));

        assertThat(profile.kernelErrors())
                .singleElement()
                .asString()
                .contains("at line 3 of ")
                .endsWith("put.h: " + STORE);
        assertThat(run(build("\n" + STORE, "put(y, get_global_id(0));"))
                        .kernel("k")
                        .lines("global.store.bytes"))
                .hasSize(1)
                .allSatisfy(
                        (line, bytes) -> assertThat(line.text() + " " + bytes).isEqualTo(STORE + " " + 64 * 4));
    }

    @Test
    void aRaceCanSpanTwoTexts() throws IOException {
        String read = "if (get_global_id(0) == 1) y[1] = y[0];";
        Profile profile = run(build("\n\n\n" + STORE, read + "\nif (get_global_id(0) == 0) put(y, 0);"));

        assertThat(profile.kernelErrors()).singleElement().satisfies(race -> {
            assertThat(race.line()).hasToString("line 4: " + read);
            assertThat(race.otherLine().orElseThrow().toString())
                    .startsWith("line 4 of ")
                    .endsWith(STORE);
        });
    }

    @Test
    void aFileThatIsGoneGivesItsLineWithoutText() throws IOException {
        cl_kernel kernel = build("\n\n" + STORE, "put(y, 1000 + get_global_id(0));");
        Files.delete(folder.resolve("put.h"));

        assertThat(run(kernel).kernelErrors())
                .singleElement()
                .asString()
                .contains("at line 3 of ")
                .endsWith("put.h");
    }

    @ParameterizedTest
    @CsvSource({
        "'#line 3', no source line",
        "' # line THREE', no source line",
        "'# 3 \"input.cl\"', no source line",
        "'#line 3 \"pom.xml\"', line 3 of pom.xml"
    })
    void renumberedCodeGetsNoOtherLinesText(String directive, String place) throws IOException {
        Profile profile = run(build("#define THREE 3", directive + "\ny[1000 + get_global_id(0)] = 1;"));

        assertThat(profile.kernelErrors())
                .extracting(error -> error.line().toString())
                .containsExactly(place);
        assertThat(profile.kernel("k").lines("instructions").keySet())
                .isNotEmpty()
                .noneMatch(line -> line.text().contains("innocent"));
    }

    @Test
    void linesBeforeARenumberingKeepTheirNumbers() throws IOException {
        Profile profile = run(build("", "y[1000 + get_global_id(0)] = 1; // see #2\n#line 500"));

        assertThat(profile.kernelErrors())
                .extracting(error -> error.line().number())
                .containsExactly(4);
    }

    @Test
    void manyErrorsOnLongLinesMakeAShortMessage() throws IOException {
        Profile profile = run(build(
                "",
                IntStream.range(0, 50)
                        .mapToObj(i -> "if (get_global_id(0) == 0) y[1000 + " + i + "] = 1; //" + "x".repeat(20_000))
                        .collect(Collectors.joining("\n"))));

        assertThat(profile.kernelErrors()).extracting(KernelError::kernel).hasSize(50);
        assertThat(ProfileText.errors(profile.kernelErrors()))
                .contains("found 50 kernel errors", "and 20 more")
                .hasSizeLessThan(16_000);
    }
}
