package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.cli.Main;
import java.util.Locale;

/**
 * One line of a comparison, ready to show.
 *
 * @param id the test or benchmark
 * @param metric empty if the row is about all of it
 */
public record Row(Verdict verdict, String id, String metric, String before, String after, String remark) {
    /** The worst first. */
    public enum Verdict {
        REGRESSED(Main.FINDING),
        /** A test, or a gated metric, is in the base alone. */
        VANISHED(Main.FINDING),
        /** The test failed, so its numbers may be of half a run. */
        FAILED(Main.FINDING),
        INCONCLUSIVE(Main.FINDING),
        /** A gate was asked for, and cannot be applied. */
        REFUSED(Main.BAD_INPUT),
        IMPROVED(Main.PASSED),
        NEW(Main.PASSED),
        /** Shown, but not gated. */
        NOTED(Main.PASSED),
        SAME(Main.PASSED);

        private final int exitCode;

        Verdict(int exitCode) {
            this.exitCode = exitCode;
        }

        public int exitCode() {
            return exitCode;
        }

        public String label() {
            return exitCode == Main.PASSED ? name().toLowerCase(Locale.ROOT) : name();
        }
    }

    public static Row about(String id, Verdict verdict, String remark) {
        return new Row(verdict, id, "", "", "", remark);
    }
}
