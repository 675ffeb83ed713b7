package dev.gpuprof.internal.life;

import dev.gpuprof.internal.text.Excerpt;
import dev.gpuprof.internal.text.Hashes;
import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a test's arguments as texts that are the same in every run, and notes whether it had to leave any out. */
public final class ArgumentText {
    private static final Pattern ADDRESS =
            Pattern.compile("([A-Z.$]\\w*|;)@\\p{XDigit}{4,}\\b|\\b0x\\p{XDigit}{7,}|\\$\\$Lambda");
    private static final int LONGEST_PLAIN = 1000;
    private static final int LONGEST_COMPOSED = 120;
    private static final int MOST_ELEMENTS_SHOWN = 16;
    private static final int DEEPEST = 8;
    private static final int MOST_VALUES = 100_000;

    private final UnaryOperator<Object> unwrap;
    private int values;
    private boolean isComplete = true;

    /** @param unwrap gives the name of an argument that the framework lets people name, and any other as it is */
    public ArgumentText(UnaryOperator<Object> unwrap) {
        this.unwrap = unwrap;
    }

    public static boolean isPlain(@Nullable Object argument) {
        return argument == null
                || argument instanceof CharSequence
                || argument instanceof Number
                || argument instanceof Boolean
                || argument instanceof Character
                || argument instanceof Enum;
    }

    /** Empty if nothing about it is the same in every run. */
    public Optional<String> of(@Nullable Object argument) {
        return Optional.ofNullable(text(argument, 0))
                .map(text -> bounded(text, isPlain(argument) ? LONGEST_PLAIN : LONGEST_COMPOSED));
    }

    /** A name that may have been made from an object's default text. */
    public Optional<String> ofName(String name) {
        return Optional.ofNullable(unlessAddress(name)).map(text -> bounded(text, LONGEST_PLAIN));
    }

    /** Whether different arguments are sure to have had different texts. */
    public boolean isComplete() {
        return isComplete;
    }

    public void leaveOut() {
        isComplete = false;
    }

    private static String bounded(String text, int longest) {
        return text.length() <= longest ? text : Excerpt.cut(text, LONGEST_COMPOSED) + "~" + Hashes.of(text, 8);
    }

    private @Nullable String text(@Nullable Object value, int depth) {
        if (value == null || isPlain(value)) {
            return String.valueOf(value);
        }
        try {
            Object named = unwrap.apply(value);
            String text = named instanceof String name ? unlessAddress(name) : composed(value, depth + 1);
            isComplete &= text != null;
            return text;
        } catch (ReflectiveOperationException | RuntimeException e) {
            // A user's toString or accessor must not fail the test.
            isComplete = false;
            return null;
        }
    }

    private @Nullable String composed(Object value, int depth) throws ReflectiveOperationException {
        if (depth > DEEPEST || ++values > MOST_VALUES) {
            return null;
        }
        if (value instanceof Class<?> type) {
            return unlessAddress(type.getTypeName());
        } else if (value instanceof Path || value instanceof File) {
            return path(Path.of(value.toString()));
        } else if (value instanceof Optional<?> optional) {
            return "Optional" + parts(optional.stream().toList(), depth);
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return part(entry.getKey(), depth) + "=" + part(entry.getValue(), depth);
        } else if (value instanceof Map<?, ?> map) {
            return parts(map.entrySet(), depth);
        } else if (value instanceof Collection<?> collection) {
            return parts(collection, depth);
        } else if (value instanceof Object[] array) {
            return parts(Arrays.asList(array), depth);
        } else if (value.getClass().isArray()) {
            return primitives(value);
        }
        return value.getClass().isRecord() ? components(value, depth) : unlessAddress(value.toString());
    }

    private String part(@Nullable Object value, int depth) {
        String text = text(value, depth);
        return text == null ? "?" : text;
    }

    // The order of many sets differs from one JVM to the next.
    private String parts(Collection<?> elements, int depth) {
        List<String> texts = new ArrayList<>();
        elements.forEach(element -> texts.add(part(element, depth)));
        if (elements instanceof Set) {
            texts.sort(null);
        }
        return texts.toString();
    }

    private static String primitives(Object array) {
        int length = Array.getLength(array);
        return length <= MOST_ELEMENTS_SHOWN
                ? IntStream.range(0, length)
                        .mapToObj(i -> Array.get(array, i))
                        .toList()
                        .toString()
                : array.getClass().getComponentType() + "[" + length + "]~"
                        + HexFormat.of().toHexDigits(Arrays.deepHashCode(new Object[] {array}));
    }

    private @Nullable String components(Object record, int depth) throws ReflectiveOperationException {
        List<String> texts = new ArrayList<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            if (!component.getAccessor().trySetAccessible()) {
                return unlessAddress(record.toString());
            }
            texts.add(component.getName() + "=" + part(component.getAccessor().invoke(record), depth));
        }
        return record.getClass().getSimpleName() + texts;
    }

    // Checkouts lie in different folders, and temporary files have random names.
    private static @Nullable String path(Path path) {
        Path here = Path.of("").toAbsolutePath();
        if (!path.isAbsolute()) {
            return path.toString();
        }
        return path.startsWith(here) ? here.relativize(path).toString() : null;
    }

    private @Nullable String unlessAddress(String text) {
        boolean hasAddress = ADDRESS.matcher(text).find();
        isComplete &= !hasAddress;
        return hasAddress ? null : text;
    }
}
