package dev.gpuprof.system.stress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.contract.CaseRunner;
import dev.gpuprof.junit.GpuProfiled;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.LaunchLoop;
import dev.gpuprof.testkernels.Needs;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What must not crash, hang or go wrong in silence. Each static method runs in a JVM of its own. */
class FaultsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsDrivers() {
        Needs.pocl();
        Needs.oclgrind();
    }

    private ChildJvm child(String method) {
        return ChildJvm.calling(FaultsTest.class, method).in(folder);
    }

    static void launchOnce() {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
                Cl cl = new Cl()) {
            cl.launch(cl.kernel("increment", cl.buffer(256)));
            System.out.println(recording.profile().launches() + " on "
                    + recording.profile().devices().get(0).backend());
        }
    }

    @Test
    void exitingWithWorkInFlightAndARecordingOpenIsClean() {
        for (int i = 0; i < (LoadTest.FULL ? 200 : 12); i++) {
            ChildJvm.Outcome outcome = child("exitMidway")
                    .property("gpuprof.backend", i % 2 == 0 ? "opencl" : "simulator")
                    .property("how", List.of("return", "exit", "exit elsewhere").get(i % 3))
                    .run();

            assertThat(outcome).as("exit %d", i).isEqualTo(new ChildJvm.Outcome(0, "", ""));
        }
    }

    static void exitMidway() {
        GpuRecording recording = GpuRecording.start(GpuConfig.defaults().withFlushPeriod(Duration.ofMillis(1)));
        Cl cl = new Cl();
        cl_kernel spin = cl.kernel("spin", cl.buffer(256), 200);
        // PoCL compiles at the first launch, and does not survive an exit during that, with or without us.
        cl.launch(spin);
        recording.profile();
        cl_event gate = CL.clCreateUserEvent(cl.context, null);
        cl.launchAfter(gate, cl.queue, spin);
        IntStream.range(0, 5000).forEach(i -> cl.launch(spin));
        CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
        switch (System.getProperty("how")) {
            case "exit" -> System.exit(0);
            case "exit elsewhere" -> {
                new Thread(() -> System.exit(0)).start();
                recording.profile();
            }
            default -> {}
        }
    }

    @Test
    void eightJvmsCanExtractAtOnce() {
        List<CompletableFuture<String>> forks = Stream.generate(
                        () -> child("launchOnce").property("gpuprof.nativeDir", folder.resolve("new")))
                .limit(8)
                .map(fork ->
                        CompletableFuture.supplyAsync(() -> fork.run().succeeded(), task -> new Thread(task).start()))
                .toList();

        assertThat(forks).map(CompletableFuture::join).containsOnly("1 on opencl");
    }

    /** Runs the child with a small file system of its own on the folder. Few machines allow that, so it may be skipped. */
    private String withMount(String options, ChildJvm child) throws Exception {
        List<String> mount = List.of(
                "unshare",
                "-rm",
                "sh",
                "-c",
                "mount -t tmpfs -o " + options + " none \"$0\" && exec \"$@\"",
                folder.toString());
        assumeTrue(
                new ProcessBuilder(Stream.concat(mount.stream(), Stream.of("true"))
                                        .toList())
                                .start()
                                .waitFor()
                        == 0,
                "needs mount namespaces");
        ProcessBuilder builder = child.builder();
        Process process = builder.command(Stream.concat(mount.stream(), builder.command().stream())
                        .toList())
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    }

    @Test
    void aNoexecTemporaryFolderIsPassedOver(@TempDir Path home) throws Exception {
        ChildJvm jvm = child("launchNatively")
                .in(home)
                .property("java.io.tmpdir", folder)
                .property("user.home", home);

        assertThat(withMount("noexec", jvm)).isEqualTo("1");
        assertThat(home.resolve(".cache/gpuprof")).isNotEmptyDirectory();
        assertThat(withMount("noexec", jvm.property("gpuprof.nativeDir", folder.resolve("own"))))
                .contains("it is mounted noexec");
    }

    // JOCL itself cannot load from a noexec folder.
    static void launchNatively() {
        GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
        new LaunchLoop(false).run(1, 1);
        System.out.println(recording.profile().launches());
    }

    @GpuProfiled
    static class Wordy {
        @Test
        void launches() {
            new LaunchLoop(false).run(500, 100);
        }
    }

    @ParameterizedTest
    @CsvSource({"size=8k, No space left on device", "ro, Read-only file system"})
    void aFullOrReadOnlyResultsFolderFailsTheTestWithTheReason(String mount, String reason, @TempDir Path elsewhere)
            throws Exception {
        ChildJvm tests = new ChildJvm(CaseRunner.class, Wordy.class.getName())
                .in(elsewhere)
                .property("gpuprof.resultsDir", folder);

        assertThat(withMount(mount, tests)).contains("Cannot write the results file", reason, "gpuprof.resultsDir");
    }

    @Test
    void twoClassLoadersEachGetTheirOwnResults() {
        assertThat(child("recordFromTwoLoaders").run().succeeded()).isEqualTo("5 3");
    }

    static void recordFromTwoLoaders() throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader second = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        GpuRecording ours = GpuRecording.start(GpuConfig.defaults());
        LaunchLoop loop = new LaunchLoop(false);
        loop.run(2, 1);
        Class<?> config = second.loadClass(GpuConfig.class.getName());
        Object theirs = second.loadClass(GpuRecording.class.getName())
                .getMethod("start", config)
                .invoke(null, config.getMethod("defaults").invoke(null));
        loop.run(3, 1);
        Object profile = theirs.getClass().getMethod("profile").invoke(theirs);
        System.out.println(ours.profile().launches() + " "
                + profile.getClass().getMethod("launches").invoke(profile));
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "simulator"})
    void childProcessesThatInheritTheVariablesWork(String backend) {
        assertThat(child("startChildren")
                        .property("gpuprof.backend", backend)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("1 on " + backend, "3", "1 on opencl");
    }

    static void startChildren() throws Exception {
        launchOnce();
        for (String method : List.of("launchUnprofiled", "launchOnce")) {
            // Not the builder's own environment, which would be this JVM's from before arming.
            new ProcessBuilder(
                            ChildJvm.calling(FaultsTest.class, method).builder().command())
                    .inheritIO()
                    .start()
                    .waitFor();
        }
    }

    static void launchUnprofiled() {
        LaunchLoop loop = new LaunchLoop(false);
        loop.run(3, 1);
        System.out.println(loop.count());
    }
}
