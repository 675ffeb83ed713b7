package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jocl.cl_kernel;
import org.junit.jupiter.api.Test;

class CompareTest extends OnDevice {
    @Test
    void enclosingRecordingsLeaveTheTurnsOut() {
        AtomicInteger baselineRuns = new AtomicInteger();
        AtomicInteger candidateRuns = new AtomicInteger();
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
            cl.launch(increment);
            GpuComparison comparison = recording.compare(
                    () -> {
                        baselineRuns.incrementAndGet();
                        cl.launch(spin);
                    },
                    () -> {
                        candidateRuns.incrementAndGet();
                        CompletableFuture.runAsync(() -> cl.launch(spin)).join();
                        cl.write(data, 8);
                    },
                    Duration.ZERO);
            cl.launch(increment);

            assertThat(List.of(baselineRuns.get(), candidateRuns.get()))
                    .as("a warm-up and ten pairs")
                    .containsOnly(11);
            assertThat(comparison.ratio()).isBetween(comparison.lowerRatio(), comparison.upperRatio());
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
