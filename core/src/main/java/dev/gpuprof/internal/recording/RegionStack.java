package dev.gpuprof.internal.recording;

import dev.gpuprof.internal.shim.JavaThreads;
import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.NativeShim;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One thread's open regions. Native code must know the innermost before a driver call, in which it cannot ask Java. A
 * platform thread copies it into native thread-local storage. For a virtual thread, and for a region that is older
 * than the recording, it is assigned to a key that native code reads from the Java thread.
 */
final class RegionStack {
    private static final ThreadLocal<RegionStack> CURRENT = ThreadLocal.withInitial(RegionStack::new);
    private static final @Nullable Method IS_VIRTUAL = findIsVirtual();
    private static final AtomicLong KEYS = new AtomicLong();
    /** Those that have opened a region with no recording. Weak, so that a stack goes with its thread. */
    private static final Set<RegionStack> EARLY = Collections.newSetFromMap(new WeakHashMap<>());

    private static final Set<RegionStack> ASSIGNED = ConcurrentHashMap.newKeySet();

    final Thread owner = Thread.currentThread();
    private final boolean isVirtual = isVirtual(owner);
    private @Nullable Region top;
    private @Nullable Region knownToNative;
    private boolean isInThreadStorage;
    private boolean isAssigned;
    private boolean isListedAsEarly;
    private long key;

    private RegionStack() {}

    static RegionStack current() {
        return CURRENT.get();
    }

    /** Call it when the recording counts as open, and before it admits work. */
    static void recordingStarts() {
        List<RegionStack> early;
        synchronized (EARLY) {
            early = List.copyOf(EARLY);
        }
        early.forEach(stack -> stack.tellNative(false));
        ASSIGNED.forEach(RegionStack::unassignIfEnded);
    }

    synchronized @Nullable Region innermost() {
        while (top != null && top.isClosed()) {
            top = top.parent;
        }
        return top;
    }

    /** Returns whether a recording is open. */
    synchronized boolean push(Region region) {
        if (!Sessions.anyOpen()) {
            listAsEarly();
            // A recording that starts from here on finds this stack, and waits for its monitor.
            if (!Sessions.anyOpen()) {
                top = region;
                return false;
            }
        }
        tell(region, true);
        top = region;
        return true;
    }

    /** With no recording open, any thread may close a region. */
    synchronized void regionClosed() {
        innermost();
        if (knownToNative != null && knownToNative.isClosed()) {
            tellNative(owner.equals(Thread.currentThread()));
        }
    }

    private void listAsEarly() {
        if (!isListedAsEarly) {
            isListedAsEarly = true;
            synchronized (EARLY) {
                EARLY.add(this);
            }
        }
    }

    private synchronized void tellNative(boolean asOwner) {
        Region region = innermost();
        if (region != knownToNative && owner.isAlive()) {
            tell(region, asOwner);
        }
    }

    private void tell(@Nullable Region region, boolean asOwner) {
        int id = region == null ? Names.NONE : region.id();
        long externalId = region == null ? 0 : region.externalId.orElse(0);
        int hasExternalId = region != null && region.externalId.isPresent() ? 1 : 0;
        int unrecorded = region != null && region.unrecorded ? 1 : 0;
        if (asOwner && !isVirtual) {
            NativeShim.setScope(id, externalId, hasExternalId, unrecorded);
            isInThreadStorage = region != null;
            unassign();
        } else if (region == null && !isInThreadStorage) {
            unassign();
        } else {
            NativeShim.assignScope(key(), id, externalId, hasExternalId, unrecorded);
            isAssigned = true;
            ASSIGNED.add(this);
        }
        knownToNative = region;
    }

    private long key() {
        if (key == 0) {
            long next = KEYS.incrementAndGet();
            JavaThreads.setKey(owner, next);
            key = next;
        }
        return key;
    }

    private void unassign() {
        if (isAssigned) {
            isAssigned = false;
            ASSIGNED.remove(this);
            NativeShim.unassignScope(key);
        }
    }

    private synchronized void unassignIfEnded() {
        if (!owner.isAlive()) {
            unassign();
        }
    }

    private static boolean isVirtual(Thread thread) {
        try {
            return IS_VIRTUAL != null && Boolean.TRUE.equals(IS_VIRTUAL.invoke(thread));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Thread.isVirtual", e);
        }
    }

    private static @Nullable Method findIsVirtual() {
        try {
            return Thread.class.getMethod("isVirtual");
        } catch (NoSuchMethodException beforeJava21) {
            return null;
        }
    }
}
