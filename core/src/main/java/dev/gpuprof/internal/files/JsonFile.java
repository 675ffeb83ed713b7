package dev.gpuprof.internal.files;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.text.Units;
import java.io.EOFException;
import java.io.FileReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Strict JSON within stated limits. It keeps the JSON library, which is shaded, out of other modules. */
public final class JsonFile {
    public static final long MOST_BYTES = 64L << 20;

    private static final int DEEPEST = 32;
    private static final Gson JSON =
            new GsonBuilder().setStrictness(Strictness.STRICT).create();

    private final Path file;
    private final Node root;

    private JsonFile(Path file, Node root) {
        this.file = file;
        this.root = root;
    }

    /** Records, maps, lists, texts and numbers as JSON. Nulls are left out, and the result is safe inside HTML. */
    public static String write(Object value) {
        return JSON.toJson(value);
    }

    /** The reverse of {@link #write}, for a text that this same release wrote. */
    public static <T> T parse(String text, Class<T> type) {
        return requireNonNull(JSON.fromJson(text, type));
    }

    public static JsonFile read(Path file) {
        String text = TextFile.read(file, MOST_BYTES);
        if (text.isBlank()) {
            throw TextFile.refuse(file, "it is empty. The run that wrote it may have failed");
        }
        try (JsonReader reader = new JsonReader(new StringReader(text))) {
            reader.setStrictness(Strictness.STRICT);
            reader.setNestingLimit(DEEPEST);
            JsonElement root = JSON.getAdapter(JsonElement.class).read(reader);
            if (reader.peek() != JsonToken.END_DOCUMENT) {
                throw new IOException("text after the end");
            }
            return new JsonFile(file, new Node(root));
        } catch (EOFException e) {
            throw TextFile.refuse(file, "it is cut short. Copy it again, or repeat the run");
        } catch (IOException | JsonParseException | IllegalStateException e) {
            throw TextFile.refuse(file, "it is not valid JSON (" + brief(e) + ")");
        }
    }

    /** The members of an object up to the named one, without reading on; empty if it lacks that, or cannot be read. */
    public static Optional<Node> readUpTo(Path file, String last) {
        try (JsonReader reader = new JsonReader(new FileReader(file.toFile(), StandardCharsets.UTF_8))) {
            reader.setNestingLimit(DEEPEST);
            JsonObject head = new JsonObject();
            reader.beginObject();
            while (!head.has(last)) {
                head.add(reader.nextName(), JSON.getAdapter(JsonElement.class).read(reader));
            }
            return Optional.of(new Node(head));
        } catch (IOException | JsonParseException | IllegalStateException e) {
            return Optional.empty();
        }
    }

    public Node root() {
        return root;
    }

    public GpuProfilingException refuse(String why) {
        return TextFile.refuse(file, why);
    }

    /** A parser's message, without its advice to programmers. */
    public static String brief(Throwable failure) {
        String first = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        String plain = first.replaceFirst("Use JsonReader.* to accept ", "").replaceFirst("^java\\.[\\w.]+: ", "");
        return Units.printable(plain.substring(0, Math.min(200, plain.length())));
    }

    /** A value, or the absence of one. Asking for the wrong type gives nothing. */
    public static final class Node {
        private final JsonElement element;

        private Node(@Nullable JsonElement element) {
            this.element = Objects.requireNonNullElse(element, JsonNull.INSTANCE);
        }

        public boolean isArray() {
            return element.isJsonArray();
        }

        public Node get(String member) {
            return new Node(element.isJsonObject() ? element.getAsJsonObject().get(member) : null);
        }

        public List<Node> items() {
            return isArray()
                    ? element.getAsJsonArray().asList().stream().map(Node::new).toList()
                    : List.of();
        }

        public Map<String, Node> members() {
            Map<String, Node> members = new LinkedHashMap<>();
            if (element.isJsonObject()) {
                element.getAsJsonObject().asMap().forEach((name, value) -> members.put(name, new Node(value)));
            }
            return members;
        }

        /** A string, or a number as it was written. */
        public Optional<String> text() {
            return element.isJsonPrimitive() ? Optional.of(element.getAsString()) : Optional.empty();
        }

        public OptionalDouble number() {
            return element.isJsonPrimitive() && element.getAsJsonPrimitive().isNumber()
                    ? OptionalDouble.of(element.getAsDouble())
                    : OptionalDouble.empty();
        }

        @Override
        public String toString() {
            return element.toString();
        }

        public <T> T as(Class<T> type) {
            return requireNonNull(JSON.fromJson(element, type));
        }
    }
}
