package dev.gpuprof.internal.shim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeFilesTest {
    @TempDir
    Path folder;

    @Test
    void aDamagedLibraryIsReplaced() throws IOException {
        Path library = NativeFiles.extract(List.of(folder)).library();
        byte[] whole = Files.readAllBytes(library);
        byte[] damaged = whole.clone();
        damaged[whole.length / 2] ^= 1;
        Files.write(library, damaged);

        assertThat(NativeFiles.extract(List.of(folder)).library())
                .isEqualTo(library)
                .hasBinaryContent(whole);
    }

    @Test
    void aFolderThatOthersCanWriteIsPassedOver() throws IOException {
        Path open = Files.setPosixFilePermissions(
                Files.createDirectory(folder.resolve("open")), PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThat(NativeFiles.extract(List.of(open, folder.resolve("own"))).library())
                .startsWith(folder.resolve("own"));
        assertThatThrownBy(() -> NativeFiles.extract(List.of(open)))
                .hasMessageContainingAll("other users can write", "gpuprof.nativeDir");
        assertThat(open).isEmptyDirectory();
    }

    @Test
    void anotherUsersFolderIsRefused() throws IOException {
        boolean isRoot = Files.getAttribute(folder, "unix:uid").equals(0);
        Path theirs = isRoot ? Files.setAttribute(folder, "unix:uid", 12_345) : Path.of("/usr");

        assertThatThrownBy(() -> NativeFiles.extract(List.of(theirs))).hasMessageContaining("another user owns it");
    }

    @Test
    void aLibraryOfAnotherVersionIsRefused() {
        assertThatThrownBy(() -> NativeShim.checkVersion("0.0.9/1"))
                .hasMessageContainingAll("is version 0.0.9/1", "the same version");
    }
}
