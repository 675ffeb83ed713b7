package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.backend.Device;
import dev.gpuprof.internal.shim.RecordView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Keeps the first records as they came. It only appends, so a snapshot can share its arrays. */
final class ActivityLog {
    private static final int FIRST_CHUNK = 16;
    private static final int LARGEST_CHUNK = 1024;

    private final int limit;
    private final Function<RecordView, Device> devices;
    private final List<long[]> chunks = new ArrayList<>();
    private final Map<Long, Map<String, Long>> counters = new ConcurrentHashMap<>();
    private long[] last = new long[0];
    private int usedInLast;
    private int size;

    ActivityLog(int limit, Function<RecordView, Device> devices) {
        this.limit = limit;
        this.devices = devices;
    }

    boolean isFull() {
        return size == limit;
    }

    void add(RecordView record, Map<String, Long> itsCounters) {
        if (isFull()) {
            return;
        }
        if (usedInLast * RecordView.WORDS == last.length) {
            last = new long[Math.min(LARGEST_CHUNK, size + FIRST_CHUNK) * RecordView.WORDS];
            chunks.add(last);
            usedInLast = 0;
        }
        record.copyTo(last, usedInLast++);
        size++;
        if (!itsCounters.isEmpty()) {
            counters.put(record.sequence(), itsCounters);
        }
    }

    /** Gives the activities kept until now, in the order of submission. */
    Supplier<List<Activity>> snapshot() {
        List<long[]> shared = List.copyOf(chunks);
        int count = size;
        return () -> {
            List<Activity> activities = new ArrayList<>(count);
            for (long[] chunk : shared) {
                for (int i = 0; i < chunk.length / RecordView.WORDS && activities.size() < count; i++) {
                    RecordView record = new RecordView(chunk, i);
                    activities.add(new Activity(record, counters.getOrDefault(record.sequence(), Map.of()), devices));
                }
            }
            activities.sort(Comparator.comparingLong(Activity::sequence));
            return activities;
        };
    }
}
