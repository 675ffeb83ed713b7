package dev.gpuprof.junit;

import static dev.gpuprof.junit.Shared.launch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An id follows from the test and its own arguments alone. */
class IdsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    record Shape(int[] sizes, String name, Object handle) {}

    @GpuProfiled
    static class Cases {
        static Stream<Arguments> values() {
            return Stream.of(
                            new Shape(new int[] {1, 2}, "wide", 7),
                            new Shape(new int[0], "any", new Object()),
                            Named.of("small", new Object()),
                            Named.of("gemm@1024 on 10x1000000", new Object()),
                            new String[][] {{"a"}, {}},
                            Set.of("y", "x", "z"),
                            Map.of(2, "b", 1, "a"),
                            Duration.ofSeconds(3),
                            String.class,
                            Path.of("data/in.bin").toAbsolutePath(),
                            new float[1 << 20],
                            IntStream.range(0, 1 << 20).toArray())
                    .map(value -> Arguments.of((Object) value));
        }

        @ParameterizedTest
        @MethodSource("values")
        void of(Object value, @TempDir Path scratch) {}

        @ParameterizedTest
        @CsvSource("2.50, x")
        void converted(double number, char letter) {}

        static Stream<Runnable> lambdas() {
            return Stream.of(() -> launch(1), () -> launch(2));
        }

        @ParameterizedTest
        @MethodSource("lambdas")
        void opaque(Runnable work) {
            work.run();
        }

        @Test
        void overloaded() {}

        @Test
        void overloaded(@TempDir Path scratch) {}
    }

    @Test
    void idsHoldRecordsArraysAndNamesAndSayWhereOnlyAPositionIsLeft() {
        List<ResultFile> results = Run.of(folder, Cases.class).results();

        assertThat(results)
                .filteredOn(result -> result.unstableId() == null)
                .map(result -> result.id().replaceFirst("^.*?#", "").replaceFirst("~\\p{XDigit}{8}", "~"))
                .containsExactlyInAnyOrder(
                        "of[Shape[sizes=[1, 2], name=wide, handle=7]]",
                        "of[Shape[sizes=[], name=any, handle=?]]",
                        "of[small]",
                        "of[gemm@1024 on 10x1000000]",
                        "of[[[a], []]]",
                        "of[[x, y, z]]",
                        "of[[1=a, 2=b]]",
                        "of[PT3S]",
                        "of[java.lang.String]",
                        "of[data/in.bin]",
                        "of[float[1048576]~]",
                        "of[int[1048576]~]",
                        "converted[2.5, x]",
                        "overloaded",
                        "overloaded(Path)");
        assertThat(results)
                .filteredOn(result -> result.unstableId() != null)
                .map(result -> result.id().replaceFirst("^.*?#", ""))
                .containsExactlyInAnyOrder("opaque #1", "opaque #2");
    }

    // The build has put these versions of JUnit there.
    @ParameterizedTest
    @ValueSource(strings = {"junit-5.jar", "junit-6.jar"})
    void idsHoldTheArgumentsOfAParameterizedClass(String jar) throws IOException {
        String junit = Path.of("target/newer-junit", jar).toAbsolutePath().toString();
        Path source = Files.writeString(folder.resolve("Sizes.java"), """
                import java.util.stream.Stream;
                import org.junit.jupiter.api.*;
                import org.junit.jupiter.params.*;
                import org.junit.jupiter.params.provider.*;

                @dev.gpuprof.junit.GpuProfiled @ParameterizedClass @MethodSource("sizes")
                class Sizes {
                    @Parameter Object size;

                    static Stream<Arguments> sizes() {
                        return Stream.of(Arguments.of(10), Arguments.of(Named.of("large", 99)),
                                Arguments.argumentSet("odd", new Object()));
                    }

                    @Test void plain() {}

                    @Nested class Inner {
                        @ParameterizedTest @ValueSource(strings = "x") void both(String text) {}
                    }
                }""");
        UnaryOperator<String> classPath =
                path -> folder + ":" + junit + ":" + path.replaceAll("[^:]*(/org/junit/|jqwik)[^:]*", "");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classPath.apply(System.getProperty("java.class.path")),
                                source.toString()))
                .isZero();

        new ChildJvm(Console.class, "execute", "-c", "Sizes")
                .classPath(classPath)
                .property("gpuprof.resultsDir", folder.resolve("out"))
                .run()
                .succeeded();

        assertThat(new Run(null, folder.resolve("out")).results())
                .map(ResultFile::id)
                .containsExactlyInAnyOrder(
                        "Sizes#plain[10]",
                        "Sizes#plain[large]",
                        "Sizes#plain[odd]",
                        "Sizes$Inner#both[10, x]",
                        "Sizes$Inner#both[large, x]",
                        "Sizes$Inner#both[odd, x]");
    }

    public static final class Console {
        public static void main(String[] arguments) throws ReflectiveOperationException {
            Class.forName("org.junit.platform.console.ConsoleLauncher")
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) arguments);
        }
    }
}
