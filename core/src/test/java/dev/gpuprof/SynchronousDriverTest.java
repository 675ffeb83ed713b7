package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.gpuprof.internal.results.Outcome;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.Results;
import dev.gpuprof.internal.results.Runs;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PoCL's basic device ends each launch inside its call, where most drivers end it later. */
class SynchronousDriverTest {
    private static final int RUN = 200;

    @ParameterizedTest
    @ValueSource(strings = {"regions", "otherWork", "ownEvents", "readsAndListeners", "upToTheLimit"})
    void longRunsOfLaunchesAreRecordedLikeShortOnes(String scenario) {
        Needs.pocl();
        assertThat(new ChildJvm(Scenarios.class, scenario)
                        .variable("POCL_DEVICES", "basic")
                        .run()
                        .succeeded())
                .isEqualTo("passed");
    }

    static final class Scenarios extends OnDevice {
        public static void main(String[] arguments) throws ReflectiveOperationException {
            Scenarios scenarios = new Scenarios();
            scenarios.openDevice();
            Scenarios.class.getDeclaredMethod(arguments[0]).invoke(scenarios);
            System.out.println("passed");
        }

        @SuppressWarnings("try")
        void regions() {
            GpuProfile profile = record(() -> {
                launch(increment, RUN);
                try (GpuRegion region = Gpu.region("inner", 7)) {
                    launch(spin, RUN);
                    launch(increment, 3);
                }
                launch(increment, RUN);
                try (GpuRegion region = Gpu.unrecorded()) {
                    launch(spin, RUN);
                }
                launch(increment, 1);
            });

            assertThat(profile.kernel("spin").launches()).isEqualTo(RUN);
            assertThat(profile.kernel("increment").launches())
                    .isEqualTo(cl.readInts(data, 1)[0])
                    .isEqualTo(2 * RUN + 4);
            assertThat(profile.region("inner").activities())
                    .hasSize(RUN + 3)
                    .allSatisfy(each -> assertThat(each.externalId()).hasValue(7));
            assertThat(launchIds(profile)).isEqualTo(upTo(3 * RUN + 4));
        }

        void otherWork() {
            GpuProfile profile = record(() -> {
                launch(increment, RUN);
                cl.write(data, 256);
                launch(increment, RUN);
                assertThatThrownBy(() -> cl.launch(increment, new long[] {100}, new long[] {64}))
                        .hasMessage("CL_INVALID_WORK_GROUP_SIZE");
                launch(increment, RUN);
                cl.launch(increment, new long[] {128, 3}, new long[] {32, 1});
                cl.launch(increment, new long[] {256}, null);
            });

            assertThat(profile.activities().get(RUN).bytes()).hasValue(256);
            assertThat(launchIds(profile)).isEqualTo(upTo(3 * RUN + 2));
            assertThat(profile.kernel("increment").shapes())
                    .extracting(
                            LaunchShape::globalSize, shape -> shape.localSize().orElse(null))
                    .containsExactlyInAnyOrder(
                            tuple(List.of(64L, 1L, 1L), List.of(64L, 1L, 1L)),
                            tuple(List.of(128L, 3L, 1L), List.of(32L, 1L, 1L)),
                            tuple(List.of(256L, 1L, 1L), null));
        }

        void ownEvents() {
            cl_command_queue profiled = cl.newQueue(CL.CL_QUEUE_PROFILING_ENABLE);
            List<Long> own = new ArrayList<>();
            long before = System.nanoTime();
            GpuProfile profile = record(() -> {
                for (int i = 0; i < RUN; i++) {
                    cl_event event = new cl_event();
                    CL.clEnqueueNDRangeKernel(profiled, spin, 1, null, new long[] {64}, null, 0, null, event);
                    own.add(time(event, CL.CL_PROFILING_COMMAND_END) - time(event, CL.CL_PROFILING_COMMAND_START));
                    CL.clReleaseEvent(event);
                }
            });

            assertThat(profile.activities())
                    .extracting(each -> each.duration().orElseThrow().toNanos())
                    .isEqualTo(own);
            assertThat(profile.activities())
                    .extracting(each -> each.submitNanos().orElseThrow())
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .allSatisfy(each -> assertThat(each).isBetween(before, System.nanoTime()));
        }

        void readsAndListeners() {
            try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
                launch(increment, RUN);
                assertThat(recording.measure(() -> launch(spin, RUN)).launches())
                        .isEqualTo(RUN);
                launch(increment, RUN);
                assertThat(recording.profile().launches()).isEqualTo(3 * RUN);
                List<Long> streamed = new ArrayList<>();
                recording.onActivity(each -> streamed.add(each.launchId().orElseThrow() - 3 * RUN));
                launch(increment, 20_000);
                recording.profile();
                assertThat(streamed).isEqualTo(upTo(20_000));
            }
        }

        void upToTheLimit() {
            for (int limit : new int[] {3, RUN}) {
                long before = System.nanoTime();
                GpuProfile profile = record(GpuConfig.defaults().withActivityLimit(limit), () -> {
                    assertThatThrownBy(() -> cl.launch(increment, new long[] {100}, new long[] {64}))
                            .hasMessage("CL_INVALID_WORK_GROUP_SIZE");
                    launch(increment, limit);
                });

                assertThat(profile.activities()).hasSize(limit).allSatisfy(each -> {
                    assertThat(each.submitNanos().orElseThrow()).isBetween(before, System.nanoTime());
                    assertThat(each.duration()).isPresent();
                });

                ResultFile result = Results.of(
                        new Results.Subject("test", "id", "name", false),
                        Runs.now(Path.of("."), Runs.started()),
                        profile.profile,
                        Outcome.PASSED);
                assertThat(result.timeline()).hasSize(limit);
                assertThat(result.eventsOmitted()).isZero();
            }
        }

        private static List<Long> upTo(long last) {
            return LongStream.rangeClosed(1, last).boxed().toList();
        }
    }
}
