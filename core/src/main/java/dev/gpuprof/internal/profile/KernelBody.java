package dev.gpuprof.internal.profile;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a kernel's own function in a text, to tell its lines from those of the functions that it calls. */
final class KernelBody {
    // Comments and literals are matched too, so that a name or a brace inside one counts for nothing.
    private static final String OTHER_TOKENS = "//.*|(?s:/\\*.*?\\*/)|'\\\\?.'|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|[{};]";

    private KernelBody() {}

    /**
     * The numbers of the lines from the name to the closing brace, for each definition, since #if may choose among
     * several. It is empty if a macro makes the name.
     */
    static BitSet linesIn(String text, String kernel) {
        BitSet lines = new BitSet();
        Matcher token = Pattern.compile(OTHER_TOKENS + "|(\\b" + Pattern.quote(kernel) + "\\s*\\()")
                .matcher(text);
        int start = -1;
        int depth = 0;
        while (token.find()) {
            char first = text.charAt(token.start());
            if (token.group(1) != null && depth == 0) {
                start = token.start();
            } else if (start >= 0 && first == '{') {
                depth++;
            } else if (start >= 0 && first == '}' && depth > 0 && --depth == 0) {
                lines.set(lineAt(text, start), lineAt(text, token.start()) + 1);
                start = -1;
            } else if (first == ';' && depth == 0) {
                start = -1;
            }
        }
        if (depth > 0) {
            // Both sides of an #if opened a block.
            lines.set(lineAt(text, start), lineAt(text, text.length() - 1) + 1);
        }
        return lines;
    }

    private static int lineAt(String text, int index) {
        return (int) text.substring(0, index + 1).lines().count();
    }
}
