package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the layer gets into a process, and what is said when it cannot. Each static method runs in a JVM of its own. */
class ArmingTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsPocl() {
        Needs.pocl();
    }

    private static ChildJvm child(String method) {
        return ChildJvm.calling(ArmingTest.class, method);
    }

    private static GpuProfile launchOnce() {
        return OnDevice.record(() -> {
            try (Cl cl = new Cl()) {
                cl.launch(cl.kernel("increment", cl.buffer(256)));
            }
        });
    }

    @Test
    void readingFailsIfOpenClStartedFirst() {
        assertThat(child("startTooEarly").run().err())
                .contains("OpenCL started before gpuprof was armed", "Call Gpu.devices()");
    }

    static void startTooEarly() {
        new Cl().close();
        launchOnce().launches();
    }

    @Test
    void readingFailsIfTheLoaderHasNoLayers() throws IOException {
        String loader =
                Files.readString(systemLoader(), StandardCharsets.ISO_8859_1).replace("OPENCL_LAYERS", "OPENCL_NOTHIN");
        Files.writeString(folder.resolve("libOpenCL.so.1"), loader, StandardCharsets.ISO_8859_1);

        assertThat(child("launchOnce").variable("LD_LIBRARY_PATH", folder).run().err())
                .contains("The OpenCL loader has no layers", folder.toString(), "ocl-icd 2.3");
    }

    @Test
    void seesBothOfTwoLoaders() throws IOException {
        Path copy = Files.copy(systemLoader(), folder.resolve("libOpenCL-bundled.so"));

        assertThat(child("useTwoLoaders").property("loader", copy).run().succeeded())
                .isEqualTo("1 launch, 123 B");
    }

    static void useTwoLoaders() {
        GpuProfile profile = OnDevice.record(() -> {
            launchOnce();
            NativeLibrary other = NativeLibrary.getInstance(System.getProperty("loader"), Map.of("open-flags", 2 | 8));
            PointerByReference handle = new PointerByReference();
            other.getFunction("clGetPlatformIDs").invokeInt(new Object[] {1, handle, null});
            other.getFunction("clGetDeviceIDs")
                    .invokeInt(new Object[] {handle.getValue(), 0xFFFFFFFFL, 1, handle, null});
            Pointer context = other.getFunction("clCreateContext")
                    .invokePointer(new Object[] {null, 1, handle, null, null, null});
            Pointer queue = other.getFunction("clCreateCommandQueue")
                    .invokePointer(new Object[] {context, handle.getValue(), 0L, null});
            Pointer buffer =
                    other.getFunction("clCreateBuffer").invokePointer(new Object[] {context, 0L, 123L, null, null});
            other.getFunction("clEnqueueReadBuffer")
                    .invokeInt(new Object[] {queue, buffer, 1, 0L, 123L, new byte[123], 0, null, null});
        });
        assertThat(profile.devices()).hasSize(1);
        System.out.println(profile.launches() + " launch, " + profile.bytesFromDevice() + " B");
    }

    @Test
    void anotherLayerKeepsWorkingAndSeesOnlyTheApplication() {
        Path layer = Needs.nativeTestFile("opencl/libcounting-layer.so");

        assertThat(child("useAnotherLayer")
                        .variable("OPENCL_LAYERS", layer)
                        .run()
                        .succeeded())
                .isEqualTo("1 1 0 true");
    }

    static void useAnotherLayer() {
        String path = System.getenv("OPENCL_LAYERS");
        long ours = launchOnce().launches();
        NativeLibrary layer = NativeLibrary.getInstance(path);
        String variable =
                NativeLibrary.getProcess().getFunction("getenv").invokeString(new Object[] {"OPENCL_LAYERS"}, false);
        System.out.println(ours + " " + layer.getFunction("launches_seen").invokeInt(null) + " "
                + layer.getFunction("events_seen").invokeInt(null) + " " + variable.endsWith(":" + path));
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "simulator"})
    void loadsNoDriverPrintsNothingAndLeavesDivisionByZeroAlone(String backend) {
        ChildJvm.Outcome outcome =
                child("behave").property("gpuprof.backend", backend).run();

        assertThat(outcome.succeeded()).isEmpty();
    }

    static void behave() throws IOException {
        Gpu.devices();
        assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("libOpenCL", "libpocl", "liboclgrind");
        int zero = (int) launchOnce().launches() - 1;
        assertThatThrownBy(() -> System.out.println(7 / zero)).isInstanceOf(ArithmeticException.class);
        if (Gpu.devices().get(0).backend().equals("opencl")) {
            assertThat(NativeLibrary.getProcess()
                            .getFunction("getenv")
                            .invokeString(new Object[] {"POCL_SIGFPE_HANDLER"}, false))
                    .isEqualTo("0");
        }
    }

    @Test
    void regionsLoadNothingWithoutARecording() {
        assertThat(child("useRegionsOnly").run().succeeded()).isEqualTo("false");
    }

    static void useRegionsOnly() throws IOException {
        GpuRegion outer = Gpu.region("outer");
        GpuRegion inner = Gpu.unrecorded();
        Gpu.mark("mark");
        outer.close();
        inner.close();
        System.out.println(Files.readString(Path.of("/proc/self/maps")).contains("libgpuprof"));
    }

    @Test
    void withoutADriverStartingSaysWhatToInstall() {
        assertThat(child("launchOnce").variable("OCL_ICD_VENDORS", folder).run().err())
                .contains("No GPU back end is usable", "opencl: No OpenCL device was found", "pocl-opencl-icd");
    }

    @Test
    void withoutOclgrindTheSimulatorSaysWhatToInstall() {
        ChildJvm.Outcome outcome = child("launchOnce")
                .property("gpuprof.backend", "simulator")
                .property("gpuprof.oclgrind", folder.resolve("missing.so"))
                .run();

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.err()).contains("Oclgrind is not installed", "gpuprof.oclgrind");
    }

    private static Path systemLoader() {
        return Path.of(
                "/usr/lib", System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu", "libOpenCL.so.1");
    }
}
