package dev.gpuprof.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.gpuprof.Gpu;
import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.GpuRegion;
import dev.gpuprof.junit.GpuProfiled;
import dev.gpuprof.testkernels.ChildJvm;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * What must hold for a binding that pins arrays during driver calls. It runs in a child JVM, whose small heap another
 * thread keeps filling. An allocation in a call hangs only now and then, so the JVM's own count of bytes is checked too.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class PinnedArrayCases {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final AtomicReference<byte[]> GARBAGE = new AtomicReference<>();

    private long bytesOfTheBinding;

    /** Copies 16 bytes from an array, and then launches "increment" and "spin" with arguments in arrays. */
    protected abstract void submit();

    /** @param collector such as G1 */
    public static ChildJvm underPressure(ChildJvm jvm, String collector) {
        return jvm.option("-Xmx32m").option("-XX:-UseSerialGC").option("-XX:+Use" + collector + "GC");
    }

    @BeforeAll
    void warmUpAndMakeGarbage() {
        for (int i = 0; i < 3; i++) {
            bytesOfTheBinding = bytesAllocatedBySubmitting();
        }
        Thread garbage = new Thread(() -> {
            while (true) {
                GARBAGE.set(new byte[4096]);
            }
        });
        garbage.setDaemon(true);
        garbage.start();
    }

    private long bytesAllocatedBySubmitting() {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        submit();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    private void submitOnlyAsTheBindingDoes(int times) {
        long most = 0;
        for (int i = 0; i < times; i++) {
            most = Math.max(most, bytesAllocatedBySubmitting());
        }
        assertThat(most).as("bytes allocated on the submitting thread").isLessThanOrEqualTo(bytesOfTheBinding);
    }

    @RepeatedTest(3)
    @GpuProfiled
    void callSites(GpuRecording gpu) {
        submitOnlyAsTheBindingDoes(300);

        assertThat(gpu.profile().activities())
                .hasSize(900)
                .allMatch(each -> each.callSite().orElseThrow().contains("Cases.submit("));
    }

    @Test
    void filters() {
        for (int i = 0; i < 30; i++) {
            GpuConfig config =
                    GpuConfig.defaults().withKernelFilter("(?!inc).*").withLaunchRange(2, 3);
            try (GpuRecording recording = GpuRecording.start(config)) {
                submitOnlyAsTheBindingDoes(4);

                assertThat(recording.profile().activities().stream().flatMapToLong(each -> each.launchId().stream()))
                        .containsExactly(4L, 6L);
            }
        }
    }

    @Test
    void regionsOlderThanTheRecording() {
        try (GpuRegion early = Gpu.region("early");
                GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            submitOnlyAsTheBindingDoes(300);
            GpuProfile profile = recording.profile();

            assertThat(profile.activities()).map(GpuActivity::regions).containsOnly(List.of("early"));
            assertThat(profile.launches()).isEqualTo(600);
            assertThat(profile.bytesToDevice()).isEqualTo(300 * 16);
        }
    }
}
