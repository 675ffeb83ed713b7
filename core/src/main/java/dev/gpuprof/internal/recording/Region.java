package dev.gpuprof.internal.recording;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.NativeShim;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A region of one thread. It touches the native library only if a recording is open, or was while it was. */
public final class Region {
    final @Nullable Region parent;
    final OptionalLong externalId;
    final boolean unrecorded;
    private final RegionStack stack = RegionStack.current();
    private final @Nullable String name;
    private int id = -1;
    private volatile boolean closed;

    private Region(@Nullable String name, OptionalLong externalId) {
        parent = stack.innermost();
        this.name = name;
        this.externalId = externalId.isEmpty() && parent != null ? parent.externalId : externalId;
        unrecorded = name == null || (parent != null && parent.unrecorded);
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
        Region region = new Region(name, externalId);
        if (region.stack.push(region) && name != null) {
            Sessions.live().forEach(session -> session.noteRegion(region.id()));
        }
        return region;
    }

    public void close() {
        if (closed) {
            return;
        }
        Region innermost = RegionStack.current().innermost();
        if (innermost != this && Sessions.anyOpen()) {
            throw new GpuProfilingException(
                    stack.owner.equals(Thread.currentThread())
                            ? "Regions must close in reverse order: " + this + " was closed while " + innermost
                                    + " inside it is open. Use try-with-resources."
                            : "A region covers one thread: " + this + " was opened on \"" + stack.owner.getName()
                                    + "\" and must be closed there.");
        }
        closed = true;
        stack.regionClosed();
    }

    boolean isClosed() {
        return closed;
    }

    int id() {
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
}
