package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gpuprof.internal.recording.Session;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jocl.CL;
import org.jocl.cl_mem;
import org.junit.jupiter.api.Test;

/** What one recording's comparison, or its blocked consumer, must not do to the others. */
class OverlapTest extends OnDevice {
    private cl_mem allocate(long bytes) {
        return CL.clCreateBuffer(cl.context, CL.CL_MEM_READ_WRITE, bytes, null, null);
    }

    @Test
    void aBufferReleasedDuringAComparisonIsNoLeakAndTheTurnsOwnAreLeftOut() {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            Queue<cl_mem> held = new ArrayDeque<>(List.of(allocate(100), allocate(200)));
            recording.compare(
                    () -> {
                        cl.launch(spin);
                        CL.clReleaseMemObject(allocate(5000));
                    },
                    () -> {
                        cl.launch(spin);
                        if (held.size() == 2) {
                            CL.clReleaseMemObject(held.remove());
                        } else if (held.size() == 1) {
                            CompletableFuture.runAsync(() -> CL.clReleaseMemObject(held.remove()))
                                    .join();
                        }
                    },
                    Duration.ZERO);
            CL.clReleaseMemObject(allocate(250));

            assertThat(recording.profile().peakAllocatedBytes()).isEqualTo(300);
            assertThat(recording.profile().activities())
                    .filteredOn(each -> each.kind() == GpuActivity.Kind.RELEASE)
                    .map(each -> each.bytes().orElseThrow())
                    .containsExactly(100L, 200L, 250L);
        }
    }

    @Test
    void aRecordingWithABlockedConsumerGivesUpItsSlot() throws Exception {
        CompletableFuture<Boolean> blocked = new CompletableFuture<>();
        CompletableFuture<Boolean> gate =
                new CompletableFuture<Boolean>().completeOnTimeout(false, 60, TimeUnit.SECONDS);
        List<GpuRecording> others = new ArrayList<>();
        Session stuck = Session.start(GpuConfig.defaults().spec, Session.Purpose.PLAIN);
        try {
            stuck.onActivity(activity -> {
                blocked.complete(true);
                gate.join();
            });
            launch(increment, 200);
            blocked.get(60, TimeUnit.SECONDS);
            stuck.abandon();
            for (int i = 0; i < 64; i++) {
                others.add(GpuRecording.start(GpuConfig.defaults().withKernelFilter("spin")));
            }
            cl.launch(spin);

            assertThat(others).allMatch(other -> other.profile().launches() == 1);
            assertThatThrownBy(stuck::read).hasMessageStartingWith("The recording was given up");
            assertThat(gate).as("the consumer is still blocked").isNotDone();
        } finally {
            gate.complete(true);
            others.forEach(GpuRecording::close);
        }
    }
}
