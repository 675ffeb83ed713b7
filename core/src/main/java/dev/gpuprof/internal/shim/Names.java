package dev.gpuprof.internal.shim;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The texts that records refer to by number. */
public final class Names {
    public static final int NONE = 0;
    /** Stands for every name past the limit. */
    public static final int TOO_MANY = 1;

    public static final int LIMIT = 65_536;

    private static final Map<Integer, String> TEXTS = new ConcurrentHashMap<>();

    private Names() {}

    public static int intern(NativeShim.NameUse use, String text) {
        return NativeShim.intern(use.ordinal(), text);
    }

    public static String text(int id) {
        return id == NONE ? "" : TEXTS.computeIfAbsent(id, NativeShim::text);
    }

    /** A region is stored as its parent's id, a slash and its name. */
    public static int region(int parent, String name) {
        return parent == TOO_MANY ? TOO_MANY : intern(NativeShim.NameUse.REGION, parent + "/" + name);
    }

    /** The outermost region first. */
    public static List<String> regionPath(int id) {
        ArrayDeque<String> path = new ArrayDeque<>();
        for (int each = id; each > TOO_MANY; ) {
            String stored = text(each);
            int slash = stored.indexOf('/');
            path.addFirst(stored.substring(slash + 1));
            each = Integer.parseInt(stored, 0, slash, 10);
        }
        return id == TOO_MANY ? List.of(text(TOO_MANY)) : List.copyOf(path);
    }
}
