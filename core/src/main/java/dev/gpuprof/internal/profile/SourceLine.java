package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.RecordView;
import dev.gpuprof.internal.text.Excerpt;

/**
 * A line of a kernel's program, or of a file that it includes.
 *
 * @param file the id of the included file's name; {@link Names#NONE} for the program's own text
 * @param source the id of the text that holds the line
 * @param number from 1; 0 where the line is not known
 */
public record SourceLine(int file, int source, int number) {
    public static final String NO_SOURCE = "(no source)";

    static SourceLine of(RecordView note) {
        return new SourceLine((int) note.handle(), note.source(), note.status());
    }

    /** Empty for the program's own text. */
    public String fileName() {
        return Names.text(file);
    }

    /** The whole text; empty if it came as a binary, or its file could not be read. */
    public String program() {
        return source == Names.TOO_MANY ? "" : Names.text(source);
    }

    /** Whether its program was made from a binary or by linking. */
    public boolean hasNoSource() {
        return file == Names.NONE && Names.text(source).isEmpty();
    }

    public String text() {
        return number < 1
                ? ""
                : program().lines().skip(number - 1L).findFirst().orElse("").strip();
    }

    @Override
    public String toString() {
        if (hasNoSource()) {
            return (number < 1 ? "an unknown line" : "line " + number)
                    + " of a program that has no source, since it was made from a binary or by linking";
        }
        String name = Excerpt.line(fileName());
        if (number < 1) {
            return name.isEmpty() ? "no source line" : "an unknown line of " + name;
        }
        String code = Excerpt.line(text());
        return "line " + number + (name.isEmpty() ? "" : " of " + name) + (code.isEmpty() ? "" : ": " + code);
    }
}
