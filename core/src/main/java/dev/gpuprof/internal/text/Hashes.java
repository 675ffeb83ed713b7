package dev.gpuprof.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Short names for long texts, the same in every JVM. */
public final class Hashes {
    private Hashes() {}

    /** @param digits up to 32 */
    public static String of(String text, int digits) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, digits);
    }
}
