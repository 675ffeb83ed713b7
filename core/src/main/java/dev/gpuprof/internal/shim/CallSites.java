package dev.gpuprof.internal.shim;

import com.sun.jna.JNIEnv;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the application's frame below a binding's, in a stack that native code took. */
public final class CallSites {
    private static final int NO_STACK = 0;
    private static final int NATIVE_LINE = -2;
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

    // Bounded by the native table of stacks.
    private static final Map<Integer, Optional<String>> BY_STACK = new ConcurrentHashMap<>();

    private CallSites() {}

    /**
     * A text that IDEs turn into a link. There is none on a thread without the application's frames, or if the class
     * was unloaded before the first call for this stack.
     */
    public static Optional<String> of(int stack) {
        return stack == NO_STACK ? Optional.empty() : BY_STACK.computeIfAbsent(stack, CallSites::find);
    }

    private static Optional<String> find(int stack) {
        for (int each = stack; each != NO_STACK; each = NativeShim.caller(each)) {
            String[] parts = ((String) NativeShim.topFrame(JNIEnv.CURRENT, each)).split(";", 4);
            if (parts.length < 4) {
                return Optional.empty(); // naming its caller would point at the wrong line
            }
            int line = Integer.parseInt(parts[0]);
            // Only a hidden class, such as a lambda's, has a dot in its signature.
            boolean isHidden = parts[1].contains(".");
            String type = parts[1].substring(1).replace('/', '.');
            if (line != NATIVE_LINE && !isHidden && isApplication(type)) {
                String place = parts[3].isEmpty() ? "Unknown Source" : parts[3] + ":" + line;
                String site = type.substring(type.lastIndexOf('.') + 1) + "." + parts[2] + "(" + place + ")";
                return Optional.of(site.intern()); // many stacks share one
            }
        }
        return Optional.empty();
    }

    private static boolean isApplication(String type) {
        return !type.equals("dev.gpuprof.Gpu") && NOT_THE_APPLICATION.stream().noneMatch(type::startsWith);
    }
}
