package dev.gpuprof.internal.recording;

import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.NativeShim;

/** Tells API listeners of a call, on the thread that makes it. Nothing else runs Java inside a driver call. */
final class Upcalls implements NativeShim.Upcall {
    /** Native code keeps its address for good. */
    static final Upcalls INSTANCE = new Upcalls();

    private Upcalls() {}

    @Override
    public void invoke(int isEntry, long token, int name, long correlation, int status) {
        Session session = Sessions.find(token);
        if (session == null) {
            return;
        }
        try {
            session.listeners.tell(new ApiEvent(Names.text(name), isEntry != 0, correlation, status));
        } catch (RuntimeException | Error e) {
            session.listeners.fail(e);
        }
    }
}
