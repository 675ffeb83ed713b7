package dev.gpuprof.internal.recording;

import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.NativeShim;
import java.util.List;

/** Finds the application's frame below a binding's. */
final class CallSites {
    private static final List<String> NOT_THE_APPLICATION = List.of(
            "dev.gpuprof.internal.recording.",
            "dev.gpuprof.internal.shim.",
            "java.",
            "jdk.",
            "sun.",
            "com.sun.",
            "org.jocl.",
            "org.lwjgl.",
            "com.aparapi.",
            "org.bytedeco.",
            "org.opencv.",
            "com.jogamp.",
            "jogamp.",
            "jcuda.",
            "net.haesleinhuepf.",
            "uk.ac.manchester.tornado.",
            "ai.onnxruntime.",
            "ai.djl.",
            "org.nd4j.");

    private CallSites() {}

    /** The id of a text that IDEs turn into a link; none on a thread without Java frames. */
    static int current() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(CallSites::isApplication).findFirst())
                .map(frame -> Names.intern(NativeShim.NameUse.CALL_SITE, describe(frame)))
                .orElse(Names.NONE);
    }

    private static boolean isApplication(StackWalker.StackFrame frame) {
        String type = frame.getClassName();
        return !frame.isNativeMethod()
                && !type.equals("dev.gpuprof.Gpu")
                && NOT_THE_APPLICATION.stream().noneMatch(type::startsWith);
    }

    private static String describe(StackWalker.StackFrame frame) {
        String type = frame.getClassName();
        String place =
                frame.getFileName() == null ? "Unknown Source" : frame.getFileName() + ":" + frame.getLineNumber();
        return type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName() + "(" + place + ")";
    }
}
