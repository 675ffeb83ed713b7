package dev.gpuprof.junit;

import dev.gpuprof.GpuRecording;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Names a test so that the name survives new tests and new arguments; JUnit's own ids number by position. */
final class TestNames {
    private static final ExtensionContext.Namespace USES = ExtensionContext.Namespace.create(TestNames.class);

    private TestNames() {}

    /**
     * @param id unique in this run
     * @param key the same for the repetitions of a test
     */
    record Name(String id, String key, String className, String methodName) {}

    /** @param arguments of a parameterized or repeated test; null for others */
    static Name of(ExtensionContext context, @Nullable List<Object> arguments) {
        Deque<String> classes = new ArrayDeque<>();
        Deque<String> details = new ArrayDeque<>();
        String method = "";
        for (ExtensionContext each = context;
                each.getParent().isPresent();
                each = each.getParent().get()) {
            AnnotatedElement element = each.getElement().orElse(null);
            if (element instanceof Class<?> type) {
                boolean isOutermost =
                        each.getParent().flatMap(ExtensionContext::getElement).isEmpty();
                classes.addFirst(isOutermost ? type.getName() : type.getSimpleName());
            } else if (element instanceof Method found) {
                method = found.getName();
            } else {
                details.addFirst(each.getDisplayName());
            }
        }
        boolean allPlain = true;
        for (Object argument : Objects.requireNonNullElse(arguments, List.of())) {
            if (isPlain(argument)) {
                details.add(String.valueOf(argument));
            } else {
                allPlain &= argument instanceof GpuRecording
                        || argument instanceof Path
                        || argument.getClass().getName().startsWith("org.junit.");
            }
        }
        String className = String.join("$", classes);
        String base = className + "#" + method + (details.isEmpty() ? "" : details.toString());
        int use = context.getRoot()
                .getStore(USES)
                .getOrComputeIfAbsent(base, name -> new AtomicInteger(), AtomicInteger.class)
                .incrementAndGet();
        String id = use > 1 || (arguments != null && details.isEmpty()) ? base + " #" + use : base;
        return new Name(id, arguments != null && allPlain ? base : id, className, method);
    }

    // Other objects may print an address.
    private static boolean isPlain(@Nullable Object argument) {
        return argument == null
                || argument instanceof CharSequence
                || argument instanceof Number
                || argument instanceof Boolean
                || argument instanceof Character
                || argument instanceof Enum;
    }
}
