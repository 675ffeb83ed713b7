package dev.gpuprof.internal.profile;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The union of kernels' intervals, for any choice of cells, in bounded memory. It sweeps over starts and ends, and
 * adds each stretch to the set of cells that were busy during it. Records arrive out of order, so the newest
 * intervals are held back; one that arrives behind the sweep makes the result unknown rather than wrong.
 */
final class BusyTime {
    private static final int CELL_BITS = 16;
    private static final long START = 1L << CELL_BITS;
    private static final int TIME_SHIFT = CELL_BITS + 1;
    private static final long MOST_NANOS = 1L << (62 - TIME_SHIFT);
    private static final int HELD_BACK = 1 << 16;
    private static final int MOST_SETS = 20_000;

    // Each point is its time since the origin, a bit for start or end, and its cell: so plain sorting orders them.
    private long[] points = new long[16];
    private int size;
    private long origin;
    private boolean started;
    private boolean swept;
    private @Nullable String whyUnknown;

    private int[] running = new int[1];
    private int busyCells;
    private BitSet busy = new BitSet();
    private long[] alone = new long[1];
    private Map<BitSet, long[]> together = new HashMap<>();

    void add(long start, long end, int cell) {
        if (!started) {
            origin = start;
            started = true;
        }
        if (whyUnknown == null) {
            whyUnknown = whyNotAdded(start, end, cell);
        }
        if (whyUnknown != null || end == start) {
            return;
        }
        if (size == points.length) {
            points = Arrays.copyOf(points, size * 2);
        }
        if (cell >= running.length) {
            running = Arrays.copyOf(running, cell * 2);
            alone = Arrays.copyOf(alone, cell * 2);
        }
        points[size++] = ((start - origin) << TIME_SHIFT) | START | cell;
        points[size++] = ((end - origin) << TIME_SHIFT) | cell;
    }

    private @Nullable String whyNotAdded(long start, long end, int cell) {
        if (Math.abs(start - origin) > MOST_NANOS || end - origin > MOST_NANOS) {
            return "The launches' times lie more than " + TimeUnit.NANOSECONDS.toHours(MOST_NANOS) + " hours apart.";
        }
        if (swept && start < origin) {
            return "A launch was reported only after " + HELD_BACK / 2 + " or more that started later.";
        }
        return cell >= START ? "The recording has more than " + START + " combinations of region and device." : null;
    }

    /** Call between batches: within one, a quiet queue's records may follow a busy queue's much later ones. */
    void compact() {
        if (size >= HELD_BACK + HELD_BACK / 2) {
            sweep(size - HELD_BACK);
        }
    }

    /** A copy that is swept to its end. */
    BusyTime finished() {
        BusyTime copy = new BusyTime();
        copy.points = Arrays.copyOf(points, size);
        copy.size = size;
        copy.swept = swept;
        copy.whyUnknown = whyUnknown;
        copy.running = running.clone();
        copy.busyCells = busyCells;
        copy.busy = (BitSet) busy.clone();
        copy.alone = alone.clone();
        together.forEach((cells, nanos) -> copy.together.put(cells, nanos.clone()));
        copy.sweep(size);
        copy.points = new long[0];
        return copy;
    }

    Optional<String> whyUnknown() {
        return Optional.ofNullable(whyUnknown);
    }

    OptionalLong nanos(BitSet cells) {
        if (whyUnknown != null) {
            return OptionalLong.empty();
        }
        long sum = cells.stream()
                .filter(cell -> cell < alone.length)
                .mapToLong(cell -> alone[cell])
                .sum();
        for (Map.Entry<BitSet, long[]> stretch : together.entrySet()) {
            sum += stretch.getKey().intersects(cells) ? stretch.getValue()[0] : 0;
        }
        return OptionalLong.of(sum);
    }

    private void sweep(int count) {
        if (!isSorted()) {
            Arrays.sort(points, 0, size);
        }
        long time = 0;
        int i = 0;
        while (i < count) {
            if (busyCells == 0 && i + 1 < count && (points[i + 1] & START) == 0) {
                // The usual case: a kernel that ran while no other did.
                time = points[i + 1] >> TIME_SHIFT;
                alone[(int) (points[i] & (START - 1))] += time - (points[i] >> TIME_SHIFT);
                i += 2;
                continue;
            }
            long next = points[i] >> TIME_SHIFT;
            credit(next - time);
            time = next;
            int cell = (int) (points[i] & (START - 1));
            boolean starts = (points[i] & START) != 0;
            running[cell] += starts ? 1 : -1;
            if (running[cell] == (starts ? 1 : 0)) {
                busy.set(cell, starts);
                busyCells += starts ? 1 : -1;
            }
            i++;
        }
        size -= count;
        for (int kept = 0; kept < size; kept++) {
            points[kept] = points[kept + count] - (time << TIME_SHIFT);
        }
        origin += time;
        swept = true;
    }

    private boolean isSorted() {
        for (int i = 1; i < size; i++) {
            if (points[i] < points[i - 1]) {
                return false;
            }
        }
        return true;
    }

    private void credit(long nanos) {
        if (busyCells == 1) {
            alone[busy.length() - 1] += nanos;
        } else if (busyCells > 1 && whyUnknown == null) {
            long[] sum = together.get(busy);
            if (sum == null) {
                sum = new long[1];
                together.put((BitSet) busy.clone(), sum);
                if (together.size() > MOST_SETS) {
                    whyUnknown = "Too many launches overlapped: they ran together in more than " + MOST_SETS
                            + " combinations of regions and devices.";
                }
            }
            sum[0] += nanos;
        }
    }
}
