package dev.gpuprof.internal.recording;

import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.NativeShim;

/** Answers the questions of recording.h, on the thread that is submitting work. */
final class Upcalls implements NativeShim.Upcall {
    /** Native code keeps its address for good. */
    static final Upcalls INSTANCE = new Upcalls();

    private enum Question {
        MATCHES_KERNEL,
        CALL_SITE,
        SCOPE,
        API_ENTRY,
        API_EXIT
    }

    private Upcalls() {}

    @Override
    public long invoke(int question, long token, int name, long correlation, int status) {
        Session session = Sessions.find(token);
        if (session == null) {
            return 0;
        }
        try {
            Question asked = Question.values()[question];
            return switch (asked) {
                case MATCHES_KERNEL -> session.matches(Names.text(name)) ? 1 : 0;
                case CALL_SITE -> CallSites.current();
                case SCOPE -> Region.answerForCurrentThread() ? 1 : 0;
                case API_ENTRY, API_EXIT -> {
                    session.listeners.tell(
                            new ApiEvent(Names.text(name), asked == Question.API_ENTRY, correlation, status));
                    yield 0;
                }
            };
        } catch (RuntimeException | Error e) {
            session.listeners.fail(e);
            return 0;
        }
    }
}
