package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.profile.Activity;
import dev.gpuprof.internal.recording.Session;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The witness is the JVM's own stack trace. A mark has a call site like any other activity. */
class CallSitesTest {
    private final List<String> expected = new ArrayList<>();

    /** Loaded on its own, so that it can be unloaded. */
    public static final class Passing {
        private Passing() {}

        public static void mark() {
            Gpu.mark("gone");
        }
    }

    private static <E extends Exception> List<String> sitesOf(GpuBlock<E> block) throws E {
        Needs.pocl();
        GpuConfig config = GpuConfig.defaults().plusDomains(GpuDomain.MARKER).withFlushPeriod(Duration.ofSeconds(30));
        Session session = Session.start(config.spec, Session.Purpose.TEST);
        try {
            block.run();
            return session.read().keptActivities().stream()
                    .map(Activity::callSite)
                    .map(site -> site.orElse("none"))
                    .toList();
        } finally {
            session.abandon();
        }
    }

    private String here() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        expected.add("CallSitesTest." + caller.getMethodName() + "(CallSitesTest.java:" + caller.getLineNumber() + ")");
        return "here";
    }

    private void markAtDepth(int depth) {
        if (depth == 0) {
            Gpu.mark(here());
        } else {
            markAtDepth(depth - 1);
        }
    }

    @Test
    void namesTheApplicationsInnermostFrame() throws Exception {
        List<String> sites = sitesOf(() -> {
            Gpu.mark(here());
            Consumer<String> hidden = Gpu::mark;
            hidden.accept(here());
            Gpu.class.getMethod("mark", String.class).invoke(null, here());
            markAtDepth(1000);
        });

        assertThat(sites).hasSize(4).isEqualTo(expected);
    }

    @Test
    void aThreadWithoutTheApplicationsFramesHasNone() {
        assertThat(sitesOf(() -> CompletableFuture.completedFuture("text")
                        .thenAcceptAsync(Gpu::mark, work -> new Thread(work).start())
                        .join()))
                .containsExactly("none");
    }

    @Test
    void anUnloadedClassIsNeverMistakenForItsCaller() throws Exception {
        List<String> sites = sitesOf(() -> {
            WeakReference<ClassLoader> loader = markFromAPassingClass();
            for (int i = 0; i < 10 && !loader.refersTo(null); i++) {
                System.gc();
            }
            assertThat(loader.refersTo(null)).as("the class is unloaded").isTrue();
        });

        // The drain thread may have named it in time.
        assertThat(sites).singleElement().matches(site -> site.equals("none") || site.contains("Passing.mark("));
    }

    private static WeakReference<ClassLoader> markFromAPassingClass() throws Exception {
        URL[] tests = {Passing.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(tests, Gpu.class.getClassLoader()) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                return name.endsWith("$Passing") ? findClass(name) : super.loadClass(name);
            }
        }) {
            loader.loadClass(CallSitesTest.class.getName() + "$Passing")
                    .getMethod("mark")
                    .invoke(null);
            return new WeakReference<>(loader);
        }
    }

    @Test
    void aVirtualThreadHasItsOwnStack() {
        Needs.pocl();
        ChildJvm.calling(CallSitesTest.class, "markOnAVirtualThread")
                .on(Needs.jdk(21))
                .run()
                .succeeded();
    }

    static void markOnAVirtualThread() throws Exception {
        CallSitesTest test = new CallSitesTest();
        ExecutorService pool = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);

        assertThat(sitesOf(() -> pool.submit(() -> test.markAtDepth(3)).get()))
                .hasSize(1)
                .isEqualTo(test.expected);
    }
}
