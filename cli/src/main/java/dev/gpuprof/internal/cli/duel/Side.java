package dev.gpuprof.internal.cli.duel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.duel.DuelProtocol;
import dev.gpuprof.internal.text.Units;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** One build's JVM, which takes a turn when told to. DuelProtocol describes what the two say to each other. */
final class Side implements AutoCloseable {
    private static final int LINES_KEPT = 25;
    private static final String ENDED = "";

    private final String name;
    private final Duration patience;
    private final Process process;
    private final Thread killer = new Thread(this::kill);
    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    private final Deque<String> lastOutput = new ArrayDeque<>();

    Side(String name, List<String> command, Duration patience) {
        this.name = name;
        this.patience = patience;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new GpuProfilingException("Cannot start the " + name + " JVM: " + e.getMessage() + ".", e);
        }
        Runtime.getRuntime().addShutdownHook(killer);
        Thread reader = new Thread(this::readOutput, "gpuprof-duel-" + name);
        reader.setDaemon(true);
        reader.start();
    }

    private void readOutput() {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(DuelProtocol.TAG)) {
                    messages.add(line.substring(DuelProtocol.TAG.length()));
                } else if (!line.isBlank()) {
                    remember(line);
                }
            }
        } catch (IOException e) {
            remember(e.toString());
        }
        messages.add(ENDED);
    }

    private synchronized void remember(String line) {
        lastOutput.add(Units.printable(line.substring(0, Math.min(300, line.length()))));
        if (lastOutput.size() > LINES_KEPT) {
            lastOutput.remove();
        }
    }

    void send(String command) {
        try {
            process.getOutputStream().write((command + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            remember(e.toString()); // it has ended, which receive reports
        }
    }

    String receive() throws InterruptedException {
        String message = messages.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
        if (message == null) {
            throw failure(
                    "hung: it did not answer for " + Units.time(patience) + ". If it is only slow, raise --timeout");
        }
        if (message.equals(ENDED)) {
            throw failure("ended early"
                    + (process.waitFor(2, TimeUnit.SECONDS) ? ", with exit code " + process.exitValue() : ""));
        }
        return message;
    }

    /** Gives it a moment to run its tear-down methods. */
    void awaitExit() throws InterruptedException {
        process.waitFor(5, TimeUnit.SECONDS);
    }

    private synchronized GpuProfilingException failure(String what) {
        return new GpuProfilingException("The " + name + " JVM " + what + "."
                + lastOutput.stream().map(line -> "\n    " + line).collect(Collectors.joining()));
    }

    private void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join();
    }

    @Override
    public void close() {
        kill();
        try {
            Runtime.getRuntime().removeShutdownHook(killer);
        } catch (IllegalStateException e) {
            // Ctrl-C: the hook is running already.
        }
    }
}
