package dev.gpuprof.internal.cli.command;

/** How a command ends. */
public final class ExitCode {
    public static final int PASSED = 0;
    public static final int FINDING = 1;
    public static final int BAD_INPUT = 2;

    private ExitCode() {}
}
