package dev.gpuprof.internal.junit;

import dev.gpuprof.internal.life.ProfiledTest;
import dev.gpuprof.internal.results.Outcome;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Hears of failures that no extension does, such as that of a dynamic test in an outer interceptor. */
public final class OutcomeListener implements TestExecutionListener {
    /** For the service loader. */
    public OutcomeListener() {}

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            ProfiledTest.failAfterAll(
                    test.getUniqueId(),
                    Outcome.failed(
                            result.getThrowable().map(Throwable::toString).orElse("")));
        }
    }
}
