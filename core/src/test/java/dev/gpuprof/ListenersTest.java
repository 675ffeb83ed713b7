package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jocl.CL;
import org.jocl.cl_event;
import org.junit.jupiter.api.Test;

class ListenersTest extends OnDevice {
    @Test
    void aListenerHearsTheWholeDomainButNotItsOwnCalls() {
        List<GpuApiCall> calls = new CopyOnWriteArrayList<>();
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            try (GpuSubscription subscription = recording.onApiCall(call -> {
                calls.add(call);
                cl.finish();
                recording.profile();
            })) {
                cl.launch(increment);
                CL.clFlush(cl.queue);
            }
            cl.finish();

            assertThat(calls)
                    .map(GpuApiCall::toString)
                    .containsExactly(
                            "enter clEnqueueNDRangeKernel",
                            "exit clEnqueueNDRangeKernel with 0",
                            "enter clFlush",
                            "exit clFlush with 0");
            assertThat(recording.profile().activities().get(0).correlationId())
                    .isEqualTo(calls.get(0).correlationId());
        }
    }

    @Test
    void whatAListenerThrowsSurfacesOnReadingAndNotInTheApplication() {
        Error thrown = new StackOverflowError("listener");
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
                GpuRecording other = GpuRecording.start(GpuConfig.defaults())) {
            recording.onApiCall(call -> {
                throw thrown;
            });
            cl.launch(increment);

            assertThat(cl.readInts(data, 1)).containsExactly(1);
            assertThatThrownBy(recording::profile)
                    .isInstanceOf(GpuProfilingException.class)
                    .hasCauseReference(thrown);
            assertThat(other.profile().launches()).isEqualTo(1);
        }
    }

    @Test
    void aConsumerThatReadsItsOwnRecordingIsRefusedInsteadOfHanging() {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            recording.onActivity(activity -> recording.profile());
            cl.launch(increment);

            assertThatThrownBy(recording::profile).hasMessageContaining("cannot read its own recording");
        }
    }

    @Test
    void aConsumerThatLaunchesDoesNotFeedItself() {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults().withFlushPeriod(Duration.ofHours(1)))) {
            recording.onActivity(activity -> cl.launch(spin));
            launch(increment, 3);
            recording.profile();

            assertThat(recording.profile().launches()).isEqualTo(3);
        }
    }

    @Test
    void anOldInterruptIsKeptAndANewOneEndsTheWait() {
        cl_event gate = CL.clCreateUserEvent(cl.context, null);
        Thread reader = Thread.currentThread();
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            launch(spin, 100);
            reader.interrupt();
            assertThat(recording.profile().launches()).isEqualTo(100);
            assertThat(Thread.interrupted()).isTrue();

            cl.launchAfter(gate, cl.queue, increment);
            CompletableFuture.runAsync(() -> {
                while (reader.getState() != Thread.State.TIMED_WAITING) {
                    Thread.yield();
                }
                reader.interrupt();
            });
            assertThatThrownBy(recording::profile).hasMessage("Interrupted while waiting for kernel \"increment\".");
            assertThat(Thread.interrupted()).isTrue();
        } finally {
            CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
        }
    }
}
