package dev.gpuprof.junit;

import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.backend.BackendReport;
import dev.gpuprof.internal.baseline.BaselineUser;
import dev.gpuprof.internal.profile.KernelError;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.ProfileText;
import dev.gpuprof.internal.recording.Session;
import dev.gpuprof.internal.results.Results;
import dev.gpuprof.internal.results.ResultsFolder;
import dev.gpuprof.internal.results.Runs;
import dev.gpuprof.internal.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;

/** One run of a test's body: its recording, and what is done with it at the end. */
final class ProfiledTest {
    // A test that has failed already, perhaps by a timeout, should not wait out another.
    private static final Duration PATIENCE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final ExtensionContext context;
    private final TestPlan plan;
    private final Results.Subject subject;
    private final BaselineUser baselineUser;
    private final Session session;
    private final AtomicBoolean finished = new AtomicBoolean();

    ProfiledTest(ExtensionContext context, TestNames.Name name) {
        this.context = context;
        plan = TestPlan.of(context);
        subject = new Results.Subject("test", name.id(), context.getDisplayName());
        session = Session.start(plan.spec(), Session.Purpose.TEST);
        baselineUser = new BaselineUser(name.key(), name.className(), name.methodName());
        baselineUser.begin();
    }

    Session session() {
        return session;
    }

    /**
     * Runs once, on whichever thread comes first: a body that timed out may still be running.
     *
     * @param failure the test's own; our errors are added to it as suppressed, and thrown only if there is none
     */
    void finish(@Nullable Throwable failure) {
        if (finished.getAndSet(true)) {
            return;
        }
        baselineUser.end();
        List<Throwable> ours = new ArrayList<>();
        try {
            report(failure, ours);
        } catch (RuntimeException e) {
            ours.add(e);
        } finally {
            session.abandon();
        }
        Throwable first = failure != null || ours.isEmpty() ? failure : ours.remove(0);
        if (first == null) {
            return;
        }
        ours.stream()
                .filter(each -> !Objects.equals(each.getMessage(), first.getMessage()))
                .forEach(first::addSuppressed);
        if (failure == null && first instanceof Error error) {
            throw error;
        }
        if (failure == null) {
            throw (RuntimeException) first;
        }
    }

    private void report(@Nullable Throwable failure, List<Throwable> ours) {
        session.close();
        Path folder = Settings.current().resultsDir();
        Profile profile;
        try {
            boolean hurry = failure != null && PATIENCE_AFTER_FAILURE.compareTo(session.timeout()) < 0;
            profile = hurry ? session.read(PATIENCE_AFTER_FAILURE) : session.read();
        } catch (GpuProfilingException e) {
            ours.add(e);
            ResultsFolder.write(folder, Results.unreadable(subject, Runs.now(folder, Runs.started()), describe(e)));
            return;
        }
        List<KernelError> errors = profile.kernelErrors();
        if (plan.failOnKernelErrors() && !errors.isEmpty()) {
            ours.add(new AssertionError(ProfileText.errors(errors)));
        }
        if (plan.failOnKernelErrors() && profile.reports().stream().allMatch(BackendReport::checksKernels)) {
            // An error may be among what was lost.
            profile.whyLost(GpuDomain.KERNEL)
                    .ifPresent(why -> ours.add(new GpuProfilingException("Not measured: kernel errors. " + why)));
        }
        context.publishReportEntry("gpuprof", ProfileText.summary(profile));
        Throwable shown = failure != null || ours.isEmpty() ? failure : ours.get(0);
        Results.Outcome outcome = shown == null
                ? Results.Outcome.PASSED
                : new Results.Outcome(shown instanceof TestAbortedException ? "skipped" : "failed", describe(shown));
        ResultsFolder.write(folder, Results.of(subject, Runs.now(folder, Runs.started()), profile, outcome));
    }

    private static String describe(Throwable failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                .strip();
        return message.substring(0, Math.min(4000, message.length()));
    }
}
