package dev.gpuprof.internal.duel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A side's end of {@link DuelProtocol}. */
final class Coordinator {
    // Not System.out, which a benchmark may replace.
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final BlockingQueue<String> COMMANDS = new LinkedBlockingQueue<>();

    private Coordinator() {}

    /** A thread of its own notices the coordinator's end even while the benchmark hangs. */
    static void listen() {
        Thread listener = new Thread(
                () -> {
                    try {
                        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                                .lines()
                                .forEach(COMMANDS::add);
                    } finally {
                        Runtime.getRuntime().halt(1);
                    }
                },
                "gpuprof-duel");
        listener.setDaemon(true);
        listener.start();
    }

    static String nextCommand() throws InterruptedException {
        return COMMANDS.take();
    }

    static void send(String message) {
        try {
            OUT.write(("\n" + DuelProtocol.TAG + message + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
