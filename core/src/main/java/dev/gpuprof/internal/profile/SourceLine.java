package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.text.Units;

/**
 * A line of a kernel's program.
 *
 * @param source the id of the program's text
 * @param number from 1; 0 where the compiler kept no line
 */
public record SourceLine(int source, int number) {
    /** The whole program; empty if it came as a binary. */
    public String program() {
        return source == Names.TOO_MANY ? "" : Names.text(source);
    }

    public String text() {
        return number < 1
                ? ""
                : program().lines().skip(number - 1L).findFirst().orElse("").strip();
    }

    @Override
    public String toString() {
        return number < 1 ? "no source line" : "line " + number + ": " + Units.printable(text());
    }
}
