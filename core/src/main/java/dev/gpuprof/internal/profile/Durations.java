package dev.gpuprof.internal.profile;

import java.util.Arrays;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Launch times: an exact sum and extremes, and percentiles within 1% in bounded memory. */
final class Durations {
    // A histogram takes kilobytes, and most kernels of a test run only a few times.
    private static final int KEPT_EXACTLY = 128;

    private long count;
    private long total;
    private long min = Long.MAX_VALUE;
    private long max;
    private long[] few = new long[2];
    private @Nullable Histogram many;

    void add(long nanos) {
        if (many == null && count < KEPT_EXACTLY) {
            if (count == few.length) {
                few = Arrays.copyOf(few, few.length * 2);
            }
            few[(int) count] = nanos;
        } else {
            histogram().recordValue(nanos);
        }
        count++;
        total += nanos;
        min = Math.min(min, nanos);
        max = Math.max(max, nanos);
    }

    void add(Durations other) {
        if (other.many == null) {
            Arrays.stream(other.few, 0, (int) other.count).forEach(this::add);
            return;
        }
        histogram().add(other.many);
        count += other.count;
        total += other.total;
        min = Math.min(min, other.min);
        max = Math.max(max, other.max);
    }

    private Histogram histogram() {
        if (many == null) {
            many = new Histogram(2);
            Arrays.stream(few, 0, (int) count).forEach(many::recordValue);
        }
        return many;
    }

    long count() {
        return count;
    }

    long total() {
        return total;
    }

    /** By nearest rank. */
    long percentile(double percent) {
        long rank = (long) Math.ceil(percent * count / 100);
        if (rank <= 1 || rank >= count) {
            return rank <= 1 ? min : max;
        }
        if (many != null) {
            long value = many.medianEquivalentValue(many.getValueAtPercentile(100 * (rank - 0.5) / count));
            return Math.max(min, Math.min(max, value));
        }
        long[] sorted = Arrays.copyOf(few, (int) count);
        Arrays.sort(sorted);
        return sorted[(int) rank - 1];
    }
}
