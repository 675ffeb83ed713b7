package dev.gpuprof.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.gpuprof.testkernels.ChildJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/**
 * Runs classes named *Cases in one child JVM, and gives a test factory one test for each case, and one for the JVM's
 * exit. A JVM has one back end and is armed once, so each set-up needs a JVM of its own.
 *
 * <p>A case that does not pass fails, even if it skips itself. To skip, make the assumption in the set-up.
 */
public final class Cases {
    static final String EXIT = "the JVM exits with 0 and prints nothing";

    private final ChildJvm jvm;

    private Cases(ChildJvm jvm) {
        this.jvm = jvm;
    }

    /** They run in this order. */
    public static Cases of(Class<?>... classes) {
        return new Cases(new ChildJvm(
                CaseRunner.class, Stream.of(classes).map(Class::getName).toArray(String[]::new)));
    }

    /** For cases that act before gpuprof is armed, or leave it unable to record; see {@link CaseRunner#CASES_ALONE}. */
    public Cases alone() {
        jvm.property(CaseRunner.CASES_ALONE, true);
        return this;
    }

    /**
     * @param machine names the set-up in reports
     * @param setUp gives the JVM its back end, its test.workload and its libraries
     */
    public DynamicContainer run(String machine, Path folder, UnaryOperator<ChildJvm> setUp) {
        try {
            Path own = Files.createTempDirectory(folder, "cases");
            Path log = Files.createFile(own.resolve("log"));
            Executable exit = exitOf(setUp.apply(jvm.in(own).property(CaseRunner.LOG, log)));
            List<DynamicTest> tests = new ArrayList<>();
            List<CaseResult> results = CaseLog.read(log);
            results.forEach(result -> tests.add(dynamicTest(result.name(), () -> requirePassed(machine, result))));
            tests.add(dynamicTest(EXIT, () -> {
                exit.execute();
                assertThat(results).as("the cases that were found").isNotEmpty();
            }));
            return dynamicContainer(machine, tests);
        } catch (TestAbortedException skipped) {
            // Surefire reports a test that is skipped, and not a factory.
            return dynamicContainer(machine, List.of(dynamicTest("set-up", throwing(skipped))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs the JVM now, and returns the check of how it ended. */
    private static Executable exitOf(ChildJvm jvm) {
        try {
            ChildJvm.Outcome outcome = jvm.run();
            return () -> assertThat(outcome.succeeded()).as("standard output").isEmpty();
        } catch (AssertionError hung) {
            return throwing(hung);
        }
    }

    private static Executable throwing(Throwable thrown) {
        return () -> {
            throw thrown;
        };
    }

    private static void requirePassed(String machine, CaseResult result) {
        if (!result.passed()) {
            throw new AssertionError(result.name() + ", on " + machine + ": " + result.failure());
        }
    }
}
