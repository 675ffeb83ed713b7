package dev.gpuprof.internal.cli.compare;

import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.internal.results.KernelErrors;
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
        /** A value that would be gated is missing in the base, or on both sides. */
        NOT_MEASURED(Main.PASSED),
        SKIPPED(Main.PASSED),
        FAILED_IN_BASE(Main.PASSED),
        /** It would have failed, but an option lets it through. */
        ACCEPTED(Main.PASSED),
        IMPROVED(Main.PASSED),
        NEW(Main.PASSED),
        /** Shown, but not gated. */
        NOTED(Main.PASSED),
        SAME(Main.PASSED);

        private final int exitCode;

        Verdict(int exitCode) {
            this.exitCode = exitCode;
        }

        int exitCode(boolean strict) {
            return strict && isGap() ? Main.FINDING : exitCode;
        }

        private boolean isGap() {
            return this == NOT_MEASURED || this == SKIPPED || this == FAILED_IN_BASE;
        }

        String words() {
            return this == FAILED_IN_BASE
                    ? "failed in the base"
                    : name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }

        /** In capitals if it fails. */
        String label(boolean strict) {
            return exitCode(strict) == Main.PASSED ? words() : words().toUpperCase(Locale.ROOT);
        }
    }

    public static Row about(String id, Verdict verdict, String remark) {
        return new Row(verdict, id, "", "", "", remark);
    }

    static Row aboutErrors(String id, Verdict verdict, String remark, Rules rules) {
        Row row = new Row(verdict, id, KernelErrors.NAME, "", "", remark);
        return rules.ignores(KernelErrors.NAME) ? row.letThrough("--ignore") : row;
    }

    /** A new kernel is not among these, since its test's totals are gated. */
    boolean isUngated() {
        return verdict.isGap() || (verdict == Verdict.NEW && metric.isEmpty());
    }

    /** It stays listed, with what it would have been. */
    Row letThrough(String option) {
        return verdict.exitCode(true) == Main.PASSED
                ? this
                : with(Verdict.ACCEPTED, verdict.words() + ", but for " + option);
    }

    Row with(Verdict other, String addition) {
        return new Row(other, id, metric, before, after, remark.isEmpty() ? addition : remark + "; " + addition);
    }
}
