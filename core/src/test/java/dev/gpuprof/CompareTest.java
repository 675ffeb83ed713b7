package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.junit.jupiter.api.Test;

class CompareTest extends OnDevice {
    private cl_event spinOn(cl_command_queue queue) {
        cl_event event = new cl_event();
        CL.clEnqueueNDRangeKernel(queue, spin, 1, null, new long[] {64}, new long[] {64}, 0, null, event);
        return event;
    }

    private static long nanos(cl_event event) {
        long[] start = {0};
        long[] end = {0};
        CL.clGetEventProfilingInfo(event, CL.CL_PROFILING_COMMAND_START, Long.BYTES, Pointer.to(start), null);
        CL.clGetEventProfilingInfo(event, CL.CL_PROFILING_COMMAND_END, Long.BYTES, Pointer.to(end), null);
        CL.clReleaseEvent(event);
        return end[0] - start[0];
    }

    @Test
    void enclosingRecordingsLeaveTheTurnsOut() {
        cl_command_queue timed = cl.newQueue(CL.CL_QUEUE_PROFILING_ENABLE);
        List<cl_event> baselineRuns = new ArrayList<>();
        List<cl_event> candidateRuns = new ArrayList<>();
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            cl.launch(increment);
            GpuComparison comparison = recording.compare(
                    () -> baselineRuns.add(spinOn(timed)),
                    () -> {
                        candidateRuns.add(CompletableFuture.supplyAsync(() -> spinOn(timed))
                                .join());
                        cl.write(data, 8);
                    },
                    Duration.ZERO);
            cl.launch(increment);

            assertThat(List.of(baselineRuns.size(), candidateRuns.size()))
                    .as("a warm-up and ten pairs")
                    .containsOnly(11);
            // The driver's own events are the witness. The first pair is the warm-up.
            long[] base =
                    baselineRuns.stream().skip(1).mapToLong(CompareTest::nanos).toArray();
            long[] next =
                    candidateRuns.stream().skip(1).mapToLong(CompareTest::nanos).toArray();
            double[] ratios = IntStream.range(0, 10)
                    .mapToDouble(i -> (double) next[i] / base[i])
                    .sorted()
                    .toArray();
            double ofSums =
                    (double) LongStream.of(next).sum() / LongStream.of(base).sum();
            assertThat(List.of(Math.sqrt(ratios[4] * ratios[5]), ofSums))
                    .as("the median ratio, or that of the sums")
                    .anySatisfy(ratio -> assertThat(comparison.ratio()).isCloseTo(ratio, within(ratio * 1e-9)));
            assertThat(launchIds(recording.profile())).containsExactly(1L, 2L);
            assertThat(recording.profile().bytesToDevice()).isZero();
        }
    }

    @Test
    void aSlowEighthCallCounts() {
        cl_kernel slow = cl.kernel("spin", cl.buffer(256), 100_000);
        AtomicInteger calls = new AtomicInteger();
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            GpuComparison comparison = recording.compare(
                    () -> cl.launch(spin),
                    () -> cl.launch(calls.incrementAndGet() % 8 == 0 ? slow : spin),
                    Duration.ofSeconds(1));

            assertThat(comparison.upperRatio())
                    .as("126 times the rounds in all")
                    .isGreaterThan(2);
        }
    }

    @Test
    void aBlockThatLaunchesNothingOrThrowsEndsItAndTheRecordingGoesOn() {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            assertThatThrownBy(() -> recording.compare(() -> cl.launch(spin), () -> {}))
                    .hasMessageContaining("the candidate block launched no kernel");
            assertThatThrownBy(() -> recording.compare(() -> Files.readString(Path.of("/no/such/file")), () -> {}))
                    .isInstanceOf(NoSuchFileException.class);
            cl.launch(increment);

            assertThat(recording.profile().launches()).isEqualTo(1);
        }
    }
}
