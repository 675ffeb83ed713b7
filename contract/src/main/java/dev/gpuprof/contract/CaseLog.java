package dev.gpuprof.contract;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Writes down where each case stands, at every change. A case counts as failed from the moment that it is found until
 * it passes, so the log is true wherever the JVM stops.
 */
final class CaseLog implements TestExecutionListener {
    private static final String NOT_RUN = "It did not run.";
    private static final String NO_CASES = "It has no cases.";

    private final List<CaseResult> changes = new ArrayList<>();
    private final ObjectOutputStream out;
    private final TestPlan plan;

    /** @param classes the names of those that the plan was asked for */
    CaseLog(TestPlan plan, List<String> classes, OutputStream to) throws IOException {
        this.plan = plan;
        out = new ObjectOutputStream(to);
        List<TestIdentifier> found = plan.getRoots().stream()
                .flatMap(engine -> plan.getDescendants(engine).stream())
                .toList();
        found.forEach(test -> note(test, NOT_RUN));

        // JUnit leaves a class with no tests out of the plan.
        Set<Object> sources =
                found.stream().flatMap(test -> test.getSource().stream()).collect(Collectors.toSet());
        classes.stream()
                .filter(name -> !sources.contains(ClassSource.from(name)))
                .forEach(name -> write(new CaseResult(name, name, false, NO_CASES)));
    }

    /** What {@link #results} would have given at the log's last entry. */
    static List<CaseResult> read(Path file) throws IOException {
        List<CaseResult> changes = new ArrayList<>();
        try (InputStream bytes = Files.newInputStream(file);
                ObjectInputStream in = new ObjectInputStream(bytes)) {
            while (true) {
                changes.add((CaseResult) in.readObject());
            }
        } catch (EOFException end) {
            return latest(changes);
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    /** Every case, and whatever else has failed. */
    List<CaseResult> results() {
        return latest(changes);
    }

    private static List<CaseResult> latest(List<CaseResult> changes) {
        Map<String, CaseResult> byId = new LinkedHashMap<>();
        changes.forEach(change -> byId.put(change.id(), change));
        return byId.values().stream()
                .filter(result -> result.isCase() || !result.passed())
                .toList();
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier test) {
        note(test, NOT_RUN);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        note(test, NOT_RUN + " " + reason);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            note(test, "The JVM ended or hung during it.");
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            note(test, result.getThrowable().map(CaseLog::stackTrace).orElse(result.toString()));
        } else {
            note(test, test.isTest() || !plan.getChildren(test).isEmpty() ? "" : NO_CASES);
        }
    }

    private static String stackTrace(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString().replaceAll("\\s+at (org\\.junit|java\\.base).*", "");
    }

    private void note(TestIdentifier test, String failure) {
        write(new CaseResult(test.getUniqueId(), name(test), test.isTest(), failure));
    }

    /** Its class, method and arguments, without the engine. */
    private String name(TestIdentifier test) {
        return plan.getParent(test)
                        .filter(parent -> parent.getParentId().isPresent())
                        .map(parent -> name(parent) + " ")
                        .orElse("")
                + test.getDisplayName();
    }

    private void write(CaseResult change) {
        changes.add(change);
        try {
            out.writeObject(change);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
