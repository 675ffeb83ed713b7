package dev.gpuprof.internal.text;

/** Bounds the texts in a message, since generated kernels have names and lines of any length. */
public final class Excerpt {
    private static final int LONGEST_LINE = 300;
    private static final int LONGEST_MESSAGE = 16_000;

    private Excerpt() {}

    /** A name or a source line, made printable. */
    public static String line(String text) {
        return Units.printable(cut(text, LONGEST_LINE));
    }

    public static String message(String text) {
        return cut(text, LONGEST_MESSAGE);
    }

    /** The end stays, because it has a message's remedy, and tells a template's instances apart. */
    public static String cut(String text, int longest) {
        if (text.codePointCount(0, text.length()) <= longest) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, longest * 2 / 3)) + " ... "
                + text.substring(text.offsetByCodePoints(text.length(), -longest / 4));
    }
}
