package dev.gpuprof.internal.files;

import dev.gpuprof.GpuProfilingException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a whole text file of bounded size. A failure names the file, the cause and the remedy. */
public final class TextFile {
    private interface Reading {
        String of(Path file) throws IOException;
    }

    private TextFile() {}

    /** Reads UTF-8. */
    public static String read(Path file, long mostBytes) {
        return read(file, mostBytes, Files::readString);
    }

    /** Reads UTF-8, or what a byte-order mark announces, as spreadsheets save it. */
    public static String readWithByteOrderMark(Path file, long mostBytes) {
        return read(file, mostBytes, TextFile::decode);
    }

    // Unlike a channel, a FileInputStream works on an interrupted thread.
    private static String decode(Path file) throws IOException {
        try (InputStream raw = new FileInputStream(file.toFile());
                BOMInputStream in = BOMInputStream.builder()
                        .setInputStream(raw)
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            return Charset.forName(Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8"))
                    .newDecoder()
                    .decode(ByteBuffer.wrap(in.readAllBytes()))
                    .toString();
        }
    }

    private static String read(Path file, long mostBytes, Reading reading) {
        if (!Files.isRegularFile(file)) {
            throw refuse(file, Files.exists(file) ? "it is not a file" : "it does not exist");
        }
        try {
            if (Files.size(file) > mostBytes) {
                throw refuse(file, "it is larger than the limit of " + (mostBytes >> 20) + " MiB");
            }
            return reading.of(file);
        } catch (CharacterCodingException e) {
            throw refuse(file, "it is not UTF-8 text. Save it as UTF-8");
        } catch (IOException e) {
            throw refuse(file, AtomicFile.reason(e));
        }
    }

    public static GpuProfilingException refuse(Path file, String why) {
        return new GpuProfilingException("Cannot read " + file + ": " + why + ".");
    }
}
