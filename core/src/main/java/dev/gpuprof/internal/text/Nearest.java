package dev.gpuprof.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests what a misspelt name may have meant. */
public final class Nearest {
    private static final int MOST = 3;
    private static final int LONGEST_COMPARED = 200;

    private Nearest() {}

    /** As {@link #hint}, but if no name is near it lists them all. */
    public static String hintOrAll(String wrong, Collection<String> names) {
        String hint = hint(wrong, names);
        return hint.isEmpty() ? " Use one of " + String.join(", ", names) + "." : hint;
    }

    /** A sentence with a leading space, or nothing if no name is near. */
    public static String hint(String wrong, Collection<String> names) {
        Map<String, Integer> distances = new HashMap<>();
        names.forEach(name -> distances.put(name, distance(wrong, name)));
        int best = distances.values().stream().min(Integer::compare).orElse(0);
        // Beyond a slip or two, or a third of the text, it is another word.
        int greatest = Math.min(best + 1, Math.max(2, comparable(wrong).length() / 3));
        List<String> nearest = distances.keySet().stream()
                .filter(name -> distances.getOrDefault(name, 0) <= greatest)
                .sorted(Comparator.<String>comparingInt(name -> distances.getOrDefault(name, 0))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(MOST)
                .toList();
        return nearest.isEmpty() ? "" : " Did you mean " + String.join(" or ", nearest) + "?";
    }

    private static int distance(String wrong, String name) {
        String a = comparable(wrong);
        String b = comparable(name);
        int edits = LevenshteinDistance.getDefaultInstance().apply(a, b);
        // "bankConflicts" is far from "shared.bankConflicts" by edits alone.
        return a.length() > 3 && b.contains(a) ? Math.min(edits, 2) : edits;
    }

    private static String comparable(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
    }
}
