package dev.gpuprof;

import dev.gpuprof.internal.profile.Activity;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/**
 * An unmodifiable list of a profile's activities, in the order of their submission. A recording keeps only as many as
 * {@link GpuConfig#withActivityLimit} allows, so check {@link #isCut()} before relying on the list to be complete.
 */
public final class GpuActivityList extends AbstractList<GpuActivity> implements RandomAccess {
    private final List<Activity> activities;
    private final long omitted;

    GpuActivityList(List<Activity> activities, long omitted) {
        this.activities = activities;
        this.omitted = omitted;
    }

    /**
     * Returns whether activities were left out because of the limit. The profile's totals include them all the same.
     */
    public boolean isCut() {
        return omitted > 0;
    }

    /** Returns how many activities were left out because of the limit. */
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
