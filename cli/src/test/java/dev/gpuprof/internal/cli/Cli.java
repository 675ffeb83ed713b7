package dev.gpuprof.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** Runs the command in this JVM. */
public record Cli(int exitCode, String out, String err) {
    public static Cli run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
        return new Cli(exitCode, out.toString(), err.toString());
    }

    /** The standard output, with each run of spaces as one, of a run that must have had this exit code. */
    public String expect(int expected) {
        assertThat(exitCode).as("%s", out + err).isEqualTo(expected);
        return out.replaceAll(" +", " ");
    }
}
