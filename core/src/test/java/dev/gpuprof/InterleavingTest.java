package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jocl.CLException;
import org.jocl.cl_command_queue;

/** Random launches, threads, regions, filters and overlapping recordings on PoCL, against a simple model. */
class InterleavingTest extends OnDevice {
    enum Action {
        LAUNCH,
        REFUSED_LAUNCH,
        WRITE,
        ENTER,
        HIDE,
        LEAVE,
        START,
        STOP,
        READ
    }

    record Step(Action action, int thread, int choice) {}

    /** What one recording should hold. */
    static final class Model {
        final String pattern;
        final long first;
        final long last;
        final Set<Long> ids;
        final GpuRecording recording;
        final List<String> launches = new ArrayList<>();
        boolean open = true;
        long seen;
        long named;
        long bytes;

        Model(int choice) {
            pattern = List.of(".*", "spin", "inc.*").get(choice % 3);
            first = 1 + choice / 3 % 3;
            last = choice / 9 % 2 == 0 ? Long.MAX_VALUE : first + 3;
            ids = choice / 18 % 3 == 0 ? Set.of(1L, 2L, 4L, 7L) : null;
            GpuConfig config = GpuConfig.defaults().withKernelFilter(pattern).withLaunchRange(first, last);
            recording = GpuRecording.start(ids == null ? config : config.withLaunchIds(1, 2, 4, 7));
        }

        void launch(String kernel, List<String> regions) {
            seen++;
            if (kernel.matches(pattern) && ++named >= first && named <= last && (ids == null || ids.contains(seen))) {
                launches.add(seen + kernel + regions);
            }
        }

        void check() {
            GpuProfile profile = recording.profile();
            if (seen > 0 && launches.isEmpty()) {
                assertThatThrownBy(profile::launches).hasMessageContaining("matched nothing");
                return;
            }
            assertThat(profile.bytesToDevice()).isEqualTo(bytes);
            assertThat(profile.launches()).isEqualTo(launches.size());
            assertThat(profile.activities())
                    .filteredOn(each -> each.launchId().isPresent())
                    .map(each -> each.launchId().getAsLong() + each.name() + each.regions())
                    .isEqualTo(launches);
            long inRegion =
                    launches.stream().filter(launch -> launch.contains("r0")).count();
            if (inRegion > 0) {
                assertThat(profile.region("r0").launches()).isEqualTo(inRegion);
            }
        }
    }

    /** A thread with its own queue and its own regions. */
    final class Worker {
        final ExecutorService thread = Executors.newSingleThreadExecutor();
        final cl_command_queue queue = cl.newQueue(0);
        final Deque<GpuRegion> regions = new ArrayDeque<>();
        final Deque<String> names = new ArrayDeque<>();

        void take(Step step, List<Model> models) {
            Stream<Model> watching = models.stream().filter(model -> model.open && !names.contains("hidden"));
            Optional<Model> chosen = models.stream()
                    .skip(step.choice() % Math.max(1, models.size()))
                    .findFirst();
            switch (step.action()) {
                case LAUNCH -> {
                    cl.launch(queue, step.choice() % 2 == 0 ? spin : increment);
                    watching.forEach(
                            model -> model.launch(step.choice() % 2 == 0 ? "spin" : "increment", List.copyOf(names)));
                }
                case REFUSED_LAUNCH ->
                    assertThatThrownBy(() -> cl.launch(spin, new long[] {100}, new long[] {64}))
                            .isInstanceOf(CLException.class);
                case WRITE -> {
                    cl.write(data, step.choice() + 1);
                    watching.forEach(model -> model.bytes += step.choice() + 1);
                }
                case ENTER, HIDE -> {
                    names.add(step.action() == Action.HIDE ? "hidden" : "r" + step.choice() % 3);
                    regions.add(step.action() == Action.HIDE ? Gpu.unrecorded() : Gpu.region(names.getLast()));
                }
                case LEAVE ->
                    Optional.ofNullable(names.pollLast())
                            .ifPresent(name -> regions.removeLast().close());
                case START -> models.add(new Model(step.choice()));
                case STOP ->
                    chosen.ifPresent(model -> {
                        model.recording.close();
                        model.open = false;
                    });
                case READ -> chosen.ifPresent(Model::check);
            }
        }
    }

    @Provide
    Arbitrary<List<Step>> steps() {
        List<Action> weighted = new ArrayList<>(List.of(Action.values()));
        weighted.addAll(Collections.nCopies(8, Action.LAUNCH));
        weighted.addAll(List.of(Action.ENTER, Action.LEAVE, Action.LEAVE, Action.START));
        return Combinators.combine(
                        Arbitraries.integers()
                                .between(0, weighted.size() - 1)
                                .withDistribution(net.jqwik.api.RandomDistribution.uniform())
                                .map(weighted::get),
                        Arbitraries.of(0, 1, 2),
                        Arbitraries.integers()
                                .between(0, 53)
                                .withDistribution(net.jqwik.api.RandomDistribution.uniform()))
                .as(Step::new)
                .list()
                .ofMinSize(40)
                .ofMaxSize(120);
    }

    @Property(tries = 60, seed = "20240607")
    void everyRecordingAgreesWithTheModel(@ForAll("steps") List<Step> steps) throws Exception {
        openDevice();
        List<Worker> workers = List.of(new Worker(), new Worker(), new Worker());
        List<Model> models = new ArrayList<>();
        try {
            for (Step step : steps) {
                Worker worker = workers.get(step.thread());
                worker.thread.submit(() -> worker.take(step, models)).get();
            }
            models.forEach(Model::check);
        } finally {
            models.forEach(model -> model.recording.close());
            for (Worker worker : workers) {
                worker.thread
                        .submit(() -> worker.regions.descendingIterator().forEachRemaining(GpuRegion::close))
                        .get();
                worker.thread.shutdown();
            }
            closeDevice();
        }
    }
}
