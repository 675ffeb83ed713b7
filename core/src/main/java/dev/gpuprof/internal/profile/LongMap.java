package dev.gpuprof.internal.profile;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash map whose lookups box nothing: folding a record must not allocate. */
final class LongMap<V> {
    private long[] keys = new long[4];
    private int[] positions = new int[4]; // into values, plus 1; 0 marks a free place
    private final List<V> values = new ArrayList<>(2);

    @Nullable
    V get(long key) {
        int position = positions[place(key)];
        return position == 0 ? null : values.get(position - 1);
    }

    /** The key must be new. */
    V add(long key, V value) {
        if (values.size() * 2 >= keys.length) {
            long[] oldKeys = keys;
            int[] oldPositions = positions;
            keys = new long[oldKeys.length * 2];
            positions = new int[oldKeys.length * 2];
            for (int i = 0; i < oldKeys.length; i++) {
                if (oldPositions[i] != 0) {
                    put(oldKeys[i], oldPositions[i]);
                }
            }
        }
        values.add(value);
        put(key, values.size());
        return value;
    }

    /** In the order of adding. */
    List<V> values() {
        return values;
    }

    static long pair(int high, int low) {
        return ((long) high << 32) | Integer.toUnsignedLong(low);
    }

    private void put(long key, int position) {
        int place = place(key);
        keys[place] = key;
        positions[place] = position;
    }

    private int place(long key) {
        int mask = keys.length - 1;
        int place = (int) ((key * 0x9E3779B97F4A7C15L) >>> 40) & mask;
        while (positions[place] != 0 && keys[place] != key) {
            place = (place + 1) & mask;
        }
        return place;
    }
}
