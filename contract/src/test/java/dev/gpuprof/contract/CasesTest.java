package dev.gpuprof.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.gpuprof.testkernels.ChildJvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever goes wrong in the child shows as a failed test. Only the child runs the nested classes. */
class CasesTest {
    private static final String PASSED = "passed";

    @TempDir
    Path folder;

    /** What each test throws, by its name without this class's. */
    private Map<String, String> run(UnaryOperator<ChildJvm> setUp, Class<?>... classes) {
        return Cases.of(classes)
                .alone()
                .run("a machine", folder, setUp)
                .getChildren()
                .map(DynamicTest.class::cast)
                .collect(Collectors.toMap(test -> test.getDisplayName().replaceFirst(".*CasesTest\\$", ""), test -> {
                    Throwable thrown = catchThrowable(test.getExecutable()::execute);
                    return thrown == null ? PASSED : thrown.toString();
                }));
    }

    private static void assertFailed(Map<String, String> tests, String name, String reason) {
        assertThat(tests.get(name)).as("%s of %s", name, tests).contains("AssertionError", reason);
    }

    static class Mixed {
        @ParameterizedTest
        @ValueSource(ints = {1, 2})
        void isOne(int number) {
            assertThat(number).as("the number").isOne();
        }

        @Test
        @Disabled("switched off")
        void disabled() {}

        @Test
        void skips() {
            abort("no device");
        }

        @TestFactory
        Stream<DynamicTest> makesNone() {
            return Stream.empty();
        }

        @AfterAll
        static void close() {
            throw new IllegalStateException("cannot close");
        }
    }

    static class Empty {}

    @Test
    void onlyACaseThatRanAndPassedPasses() {
        Map<String, String> tests = run(jvm -> jvm, Mixed.class, Empty.class);

        assertThat(tests).containsEntry("Mixed isOne(int) [1] 1", PASSED).hasSize(8);
        assertFailed(tests, "Mixed isOne(int) [2] 2", "the number");
        assertFailed(tests, "Mixed disabled()", "It did not run. switched off");
        assertFailed(tests, "Mixed skips()", "no device");
        assertFailed(tests, "Mixed makesNone()", "It has no cases.");
        assertFailed(tests, "Mixed", "cannot close");
        assertFailed(tests, "Empty", "It has no cases.");
        assertFailed(tests, Cases.EXIT, "exited with 1");
    }

    static class Talks {
        @Test
        void prints() {
            System.out.println("a stray line");
        }
    }

    static class Halts {
        @Test
        void halts() {
            Runtime.getRuntime().halt(0);
        }
    }

    static class Hangs {
        @Test
        void hangs() {
            new Semaphore(0).acquireUninterruptibly();
        }
    }

    @Test
    void aJvmThatEndsMidwayFailsTheRestEvenIfItExitsWithZero() {
        Map<String, String> tests = run(jvm -> jvm, Talks.class, Halts.class, Mixed.class);

        assertThat(tests).containsEntry("Talks prints()", PASSED);
        assertFailed(tests, "Halts halts()", "The JVM ended or hung during it.");
        assertFailed(tests, "Mixed skips()", "It did not run.");
        assertFailed(tests, "Mixed isOne(int)", "It did not run.");
        assertFailed(tests, Cases.EXIT, "a stray line");
    }

    // A slow machine may not have reached the case, which must fail either way.
    @Test
    void aJvmThatHangsPassesNothing() {
        Map<String, String> tests = run(jvm -> jvm.within(Duration.ofSeconds(1)), Hangs.class);

        assertThat(tests).doesNotContainValue(PASSED);
        assertFailed(tests, Cases.EXIT, "hung");
    }

    @Test
    void aJvmThatNeverLooksForCasesFails() {
        assertFailed(run(jvm -> jvm.option("-version"), Talks.class), Cases.EXIT, "the cases that were found");
    }

    @Test
    void aSetUpThatCannotBeHadIsOneSkippedTest() {
        assertThat(run(jvm -> abort("needs a toolkit"), Talks.class))
                .containsExactly(Map.entry("set-up", "org.opentest4j.TestAbortedException: needs a toolkit"));
    }
}
