package dev.gpuprof.internal.recording;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.NativeShim;
import dev.gpuprof.internal.shim.NativeShim.Command;
import java.lang.reflect.Method;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A thread's stack of regions. A region is normally copied into native thread-local storage, so that a launch costs
 * no call into Java. That is impossible on a virtual thread, and must not happen without a recording; while such a
 * deferred region is open, native code asks for the scope of each submission instead.
 */
public final class Region {
    private static final ThreadLocal<@Nullable Region> INNERMOST = new ThreadLocal<>();
    private static final AtomicInteger DEFERRED = new AtomicInteger();
    private static final Object SWITCHING = new Object();
    private static final @Nullable Method IS_VIRTUAL = findIsVirtual();
    private static volatile boolean nativeAsks;

    private final @Nullable Region parent;
    private final @Nullable String name;
    private final OptionalLong externalId;
    private final boolean unrecorded;
    private final boolean deferred;
    private final Thread owner = Thread.currentThread();
    private int id = -1;
    private volatile boolean closed;

    private Region(@Nullable String name, OptionalLong externalId, boolean recording) {
        parent = innermost();
        this.name = name;
        this.externalId = externalId.isEmpty() && parent != null ? parent.externalId : externalId;
        unrecorded = name == null || (parent != null && parent.unrecorded);
        deferred = !recording || isVirtual(owner);
    }

    public static Region open(String name, OptionalLong externalId) {
        return push(checked(name), externalId);
    }

    public static Region openUnrecorded() {
        return push(null, OptionalLong.empty());
    }

    public static void mark(String text) {
        checked(text);
        if (Sessions.anyOpen()) {
            NativeShim.mark(text);
        }
    }

    private static String checked(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("The name of a region or a mark cannot hold a NUL character.");
        }
        return text;
    }

    private static Region push(@Nullable String name, OptionalLong externalId) {
        boolean recording = Sessions.anyOpen();
        Region region = new Region(name, externalId, recording);
        INNERMOST.set(region);
        if (region.deferred) {
            DEFERRED.incrementAndGet();
            if (!nativeAsks && Sessions.anyOpen()) {
                switchAsking();
            }
        } else {
            region.apply();
        }
        if (recording && name != null) {
            Sessions.live().forEach(session -> session.noteRegion(region.id()));
        }
        return region;
    }

    public void close() {
        if (closed) {
            return;
        }
        Region innermost = innermost();
        if (innermost != this && Sessions.anyOpen()) {
            throw new GpuProfilingException(
                    owner.equals(Thread.currentThread())
                            ? "Regions must close in reverse order: " + this + " was closed while " + innermost
                                    + " inside it is open. Use try-with-resources."
                            : "A region covers one thread: " + this + " was opened on \"" + owner.getName()
                                    + "\" and must be closed there.");
        }
        closed = true;
        if (deferred && DEFERRED.decrementAndGet() == 0 && nativeAsks) {
            switchAsking();
        }
        if (innermost == this) {
            innermost();
        }
    }

    /** Also drops closed regions from the top, and from native storage. */
    private static @Nullable Region innermost() {
        Region top = INNERMOST.get();
        Region open = top;
        boolean wasApplied = false;
        while (open != null && open.closed) {
            wasApplied |= !open.deferred;
            open = open.parent;
        }
        if (open != top) {
            INNERMOST.set(open);
        }
        if (wasApplied) {
            Region applied = open;
            while (applied != null && (applied.deferred || applied.closed)) {
                applied = applied.parent;
            }
            if (applied == null) {
                NativeShim.setScope(Names.NONE, 0, 0, 0);
            } else {
                applied.apply();
            }
        }
        return open;
    }

    static boolean answerForCurrentThread() {
        Region region = innermost();
        if (region != null) {
            region.apply();
        }
        return region != null;
    }

    static void recordingStarted() {
        switchAsking();
    }

    private static void switchAsking() {
        synchronized (SWITCHING) {
            // Cleared first: a thread that opens a deferred region now either is counted or comes here itself.
            nativeAsks = false;
            boolean wanted = DEFERRED.get() > 0;
            Sessions.live()
                    .forEach(session -> session.send(wanted ? Command.ASK_FOR_SCOPE : Command.STOP_ASKING_FOR_SCOPE));
            nativeAsks = wanted;
        }
    }

    private void apply() {
        NativeShim.setScope(id(), externalId.orElse(0), externalId.isPresent() ? 1 : 0, unrecorded ? 1 : 0);
    }

    private int id() {
        if (id < 0) {
            int outer = parent == null ? Names.NONE : parent.id();
            id = name == null ? outer : Names.region(outer, name);
        }
        return id;
    }

    @Override
    public String toString() {
        return name == null ? "Gpu.unrecorded()" : "\"" + name + "\"";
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
