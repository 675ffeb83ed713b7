package dev.gpuprof.junit;

import static dev.gpuprof.junit.Shared.launch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.gpuprof.GpuRecording;
import dev.gpuprof.assertj.GpuAssertions;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.TestAbortedException;

/** A test has one results file, with the outcome that JUnit reports for its last attempt. */
class FinalOutcomeTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    private static Map<String, String> outcomes(Run run) {
        return run.results().stream()
                .collect(Collectors.toMap(result -> result.id().replaceFirst("^[^$]*\\$", ""), ResultFile::outcome));
    }

    static class FailsLast implements AfterEachCallback {
        @Override
        public void afterEach(ExtensionContext context) {
            assertThat(context.getRequiredTestMethod().getName()).isNotEqualTo("inAnOuterExtension");
        }
    }

    @ExtendWith({FailsLast.class, SoftAssertionsExtension.class})
    @GpuProfiled
    static class Late {
        private boolean tearDownFails;

        @AfterEach
        void tearDown() {
            assertThat(tearDownFails).isFalse();
        }

        @Test
        void passes() {
            launch(1);
        }

        @Test
        void softly(SoftAssertions softly) {
            softly.fail("later");
        }

        @Test
        @Timeout(value = 1, unit = TimeUnit.MILLISECONDS)
        void tooSlow() {
            while (!Thread.interrupted()) {
                Thread.onSpinWait();
            }
        }

        @Test
        void inTearDown() {
            tearDownFails = true;
        }

        @Test
        void inAnOuterExtension() {}

        @TestFactory
        Stream<DynamicTest> factory() {
            tearDownFails = true;
            return Stream.of(
                    DynamicTest.dynamicTest("good", () -> {}),
                    DynamicTest.dynamicTest("bad", () -> Integer.parseInt("")));
        }

        @Test
        @Disabled("Not today.")
        void disabled() {}

        @Test
        void assumes() {
            Assumptions.abort();
        }
    }

    @GpuProfiled
    static class Early {
        @BeforeEach
        void setUp() {
            throw new IllegalStateException();
        }

        @ParameterizedTest
        @ValueSource(ints = 3)
        void neverRuns(int size) {}
    }

    @GpuProfiled(backends = "cupti")
    static class Elsewhere {
        @Test
        void neverRuns() {}
    }

    @Test
    void whatEndsATestAfterOrBeforeItsBodyIsItsOutcome() {
        assertThat(outcomes(Run.of(folder, Late.class, Early.class, Elsewhere.class)))
                .containsOnly(
                        entry("Late#passes", "passed"),
                        entry("Late#softly", "failed"),
                        entry("Late#tooSlow", "failed"),
                        entry("Late#inTearDown", "failed"),
                        entry("Late#inAnOuterExtension", "failed"),
                        entry("Late#factory", "failed"),
                        entry("Late#factory[good]", "passed"),
                        entry("Late#factory[bad]", "failed"),
                        entry("Late#disabled", "skipped"),
                        entry("Late#assumes", "skipped"),
                        entry("Early#neverRuns[3]", "failed"),
                        entry("Elsewhere", "skipped"));
    }

    static class FailsDynamicTests implements InvocationInterceptor {
        @Override
        public void interceptDynamicTest(
                Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
                throws Throwable {
            invocation.proceed();
            assertThat(context.getDisplayName()).isEqualTo("good");
        }
    }

    @ExtendWith(FailsDynamicTests.class)
    @GpuProfiled
    static class Intercepted {
        @TestFactory
        Stream<DynamicTest> factory() {
            return Stream.of("good", "bad").map(name -> DynamicTest.dynamicTest(name, () -> launch(1)));
        }

        // Only a launcher loads listeners.
        public static void main(String[] arguments) {
            LauncherFactory.create()
                    .execute(LauncherDiscoveryRequestBuilder.request()
                            .selectors(DiscoverySelectors.selectClass(Intercepted.class))
                            .configurationParameter("gpuprof.resultsDir", ".")
                            .build());
        }
    }

    @Test
    void aDynamicTestThatAnOuterInterceptorFailsHasFailed() {
        new ChildJvm(Intercepted.class).in(folder).run().succeeded();

        assertThat(outcomes(new Run(null, folder)))
                .contains(entry("Intercepted#factory[good]", "passed"), entry("Intercepted#factory[bad]", "failed"));
    }

    /** As JUnit Pioneer's does it: a failed attempt is aborted, and another invocation follows. */
    static class Retry implements TestTemplateInvocationContextProvider, TestExecutionExceptionHandler {
        private boolean needsAnother = true;

        @Override
        public boolean supportsTestTemplate(ExtensionContext context) {
            return true;
        }

        @Override
        public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
            return Stream.generate(() -> needsAnother)
                    .takeWhile(needed -> needed)
                    .map(needed -> {
                        needsAnother = false;
                        return new TestTemplateInvocationContext() {};
                    });
        }

        @Override
        public void handleTestExecutionException(ExtensionContext context, Throwable failure) {
            needsAnother = true;
            throw new TestAbortedException("again", failure);
        }
    }

    static class CallAgain implements TestExecutionExceptionHandler {
        @Override
        public void handleTestExecutionException(ExtensionContext context, Throwable failure) {
            context.getExecutableInvoker().invoke(context.getRequiredTestMethod(), context.getRequiredTestInstance());
        }
    }

    @GpuProfiled
    static class Flaky {
        private static int attempts;
        private int calls;

        @TestTemplate
        @ExtendWith(Retry.class)
        void thirdTime(GpuRecording gpu) {
            launch(++attempts);
            GpuAssertions.assertThat(gpu.profile()).matchesBaseline("flaky");
            assertThat(attempts).isEqualTo(3);
        }

        @Test
        @ExtendWith(CallAgain.class)
        void unseen() {
            launch(1);
            assertThat(++calls).isEqualTo(2);
        }
    }

    @Test
    void anExtensionsLastAttemptCountsOrIsNotMeasured(@TempDir Path baselines) {
        Run run = Run.of(
                folder, Map.of("gpuprof.baseline", "update", "gpuprof.baselineDir", baselines.toString()), Flaky.class);

        assertThat(run.failures()).isEmpty();
        assertThat(outcomes(run)).containsOnly(entry("Flaky#thirdTime #1", "passed"), entry("Flaky#unseen", "passed"));
        assertThat(run.results())
                .satisfiesExactlyInAnyOrder(
                        retried -> assertThat(retried.metrics())
                                .anyMatch(metric -> metric.key().equals("total launches")
                                        && metric.value().intValue() == 3),
                        unseen -> assertThat(unseen.notMeasured().get("total launches"))
                                .contains("outside the recording"));
        assertThat(baselines.resolve("flaky.opencl.tsv")).content().contains("total\tlaunches\t3");
    }

    @GpuProfiled
    static class Rerun {
        static Stream<Object> things() {
            return Stream.of(new Object(), new Object());
        }

        private static final AtomicInteger CALLS = new AtomicInteger();

        @ParameterizedTest
        @MethodSource("things")
        void run(Object thing) {
            launch(CALLS.incrementAndGet());
            assertThat(CALLS.get()).isNotEqualTo(2);
        }
    }

    @Test
    void aRerunOfOneCaseReplacesThatCaseAlone() {
        String failed = Run.of(folder, Rerun.class)
                .events()
                .testEvents()
                .failed()
                .list()
                .get(0)
                .getTestDescriptor()
                .getUniqueId()
                .toString();

        assertThat(Run.again(folder, failed).launches())
                .containsOnly(entry("Rerun#run #1", 1), entry("Rerun#run #2", 3));
    }
}
