package dev.gpuprof.contract.mspti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Sets a child JVM up for one of the toolkits that native/test/mspti builds. */
record FakeToolkit(Path home, boolean preloaded, String faults) {
    static FakeToolkit of(String generation) {
        return new FakeToolkit(Needs.nativeTestFile("mspti/" + generation), false, "");
    }

    FakeToolkit preloaded(boolean preload) {
        return new FakeToolkit(home, preload, faults);
    }

    FakeToolkit with(String fault) {
        return new FakeToolkit(home, preloaded, fault);
    }

    Path library() {
        return home.resolve("lib64/libmspti.so");
    }

    FakeToolkit without(String library, Path folder) throws IOException {
        Path libraries = Files.createDirectories(folder.resolve("lib64"));
        try (Stream<Path> files = Files.list(home.resolve("lib64"))) {
            for (Path file : files.filter(each -> !each.endsWith(library)).toList()) {
                Files.createSymbolicLink(libraries.resolve(file.getFileName()), file);
            }
        }
        return new FakeToolkit(folder, preloaded, faults);
    }

    ChildJvm setUp(ChildJvm jvm) {
        return jvm.property("gpuprof.backend", "mspti")
                .property("test.workload", AscendWorkload.class.getName())
                .variable("ASCEND_HOME_PATH", home)
                .variable("FAKE_MSPTI", faults)
                .variable("LD_PRELOAD", preloaded ? library() : "");
    }

    /** A JVM that runs these methods of {@link Scenarios}, in order. */
    ChildJvm jvm(String... scenarios) {
        return setUp(new ChildJvm(Scenarios.class, scenarios));
    }

    /** Passing is silent, so this also shows that nothing reaches standard output. */
    void passes(String... scenarios) {
        assertThat(jvm(scenarios).run().succeeded()).isEmpty();
    }
}
