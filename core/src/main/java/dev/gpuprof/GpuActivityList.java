package dev.gpuprof;

import dev.gpuprof.internal.profile.Activity;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** A profile's activities, which cannot be changed. Past {@link GpuConfig#withActivityLimit}, it is cut. */
public final class GpuActivityList extends AbstractList<GpuActivity> implements RandomAccess {
    private final List<Activity> activities;
    private final long omitted;

    GpuActivityList(List<Activity> activities, long omitted) {
        this.activities = activities;
        this.omitted = omitted;
    }

    /** Whether activities were left out. The profile's totals include them all the same. */
    public boolean isCut() {
        return omitted > 0;
    }

    /** How many activities were left out. */
    public long omitted() {
        return omitted;
    }

    @Override
    public GpuActivity get(int index) {
        return new GpuActivity(activities.get(index));
    }

    @Override
    public int size() {
        return activities.size();
    }

    @Override
    public String toString() {
        return super.toString() + (isCut() ? " (cut: " + omitted + " more were not kept)" : "");
    }
}
