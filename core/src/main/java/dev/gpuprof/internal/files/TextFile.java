package dev.gpuprof.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.GpuProfilingException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads text as editors and shells save it: UTF-8, or UTF-16 with a byte-order mark. */
public final class TextFile {
    private TextFile() {}

    public static String read(Path file, long mostBytes) {
        if (!Files.isRegularFile(file)) {
            throw refuse(file, Files.exists(file) ? "it is not a file" : "it does not exist");
        }
        try (InputStream in = new FileInputStream(file.toFile())) {
            if (Files.size(file) > mostBytes) {
                throw refuse(file, "it is larger than the limit of " + (mostBytes >> 20) + " MiB");
            }
            byte[] bytes = in.readAllBytes();
            int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
            String text = (mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw refuse(file, "it is not UTF-8 text. Save it as UTF-8");
        } catch (IOException e) {
            throw refuse(file, AtomicFile.reason(e));
        }
    }

    static GpuProfilingException refuse(Path file, String why) {
        return new GpuProfilingException("Cannot read " + file + ": " + why + ".");
    }
}
