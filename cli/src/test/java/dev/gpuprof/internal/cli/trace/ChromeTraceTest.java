package dev.gpuprof.internal.cli.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.gpuprof.internal.cli.report.Samples;
import dev.gpuprof.internal.results.Outcome;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.ResultFile.Event;
import dev.gpuprof.internal.results.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ChromeTraceTest {
    private final List<JsonNode> events = new ArrayList<>();

    private void trace(ResultFile... results) throws IOException {
        new ObjectMapper()
                .readTree(ChromeTrace.of(List.of(results)))
                .get("traceEvents")
                .forEach(events::add);
    }

    private List<JsonNode> where(String member, String value) {
        return events.stream()
                .filter(event -> event.path(member).asText().equals(value))
                .toList();
    }

    private String trackOf(JsonNode event) {
        return where("name", "thread_name").stream()
                .filter(name -> name.get("tid").equals(event.get("tid")))
                .findFirst()
                .orElseThrow()
                .at("/args/name")
                .asText();
    }

    private static long nanos(JsonNode event, String member) {
        return Math.round(event.path(member).asDouble() * 1000);
    }

    /** The slices that the two ends of each flow bind to. */
    private List<String> flows() {
        return where("ph", "s").stream()
                .map(start -> where("id", start.get("id").asText()).stream()
                        .map(end -> where("tid", end.get("tid").asText()).stream()
                                .filter(slice ->
                                        !slice.has("id") && end.get("ts").equals(slice.get("ts")))
                                .findFirst()
                                .orElseThrow()
                                .get("name")
                                .asText())
                        .collect(Collectors.joining(" > ")))
                .toList();
    }

    @Test
    void givesEachQueueAndThreadATrackAndLinksCallsToKernels() throws IOException {
        trace(Samples.read(Samples.ofPocl(), "twoQueues"));

        assertThat(where("cat", "kernel")).hasSize(6);
        assertThat(trackOf(where("name", "spin").get(0)))
                .startsWith("device 0, queue ")
                .isNotEqualTo(trackOf(where("name", "saxpy").get(0)));
        assertThat(where("cat", "api_call")).isNotEmpty().allMatch(call -> trackOf(call)
                .startsWith("thread "));
        assertThat(where("cat", "region"))
                .extracting(region -> region.get("name").asText())
                .containsExactlyInAnyOrder("solve", "step 0", "step 1", "step 2");
        assertThat(where("name", "done"))
                .extracting(mark -> mark.get("ph").asText())
                .containsExactly("i");
        assertThat(flows())
                .filteredOn(flow -> flow.startsWith("clEnqueueNDRangeKernel"))
                .hasSize(6)
                .containsOnly("clEnqueueNDRangeKernel > spin", "clEnqueueNDRangeKernel > saxpy");
    }

    @Test
    void inventsNoDurationsForTheSimulator() throws IOException {
        trace(Samples.read(Samples.ofSimulator(), Samples.MARKUP));

        assertThat(where("cat", "kernel")).singleElement().satisfies(kernel -> {
            assertThat(kernel.has("dur")).isFalse();
            assertThat(kernel.at("/args/duration").asText()).isEqualTo("not measured");
        });
        assertThat(flows()).contains("submit named > named");
        assertThat(where("cat", "region"))
                .extracting(region -> region.get("name").asText())
                .containsExactly(Samples.MARKUP);
    }

    @Test
    void putsOverlappingWorkOnLanesOfItsOwnAndKeepsNanoseconds() throws IOException {
        trace(result(0, kernel("a", 1, 1001, 3002), kernel("b", 2, 2000, 4000), kernel("c", 3, 3002, 5000)));

        assertThat(where("cat", "kernel"))
                .extracting(
                        slice -> slice.get("name").asText(),
                        this::trackOf,
                        slice -> nanos(slice, "ts"),
                        slice -> nanos(slice, "dur"))
                .containsExactly(
                        tuple("a", "device 0, queue 1", 1001L, 2001L),
                        tuple("c", "device 0, queue 1", 3002L, 1998L),
                        tuple("b", "device 0, queue 1, lane 2", 2000L, 2000L));
        assertThat(flows()).containsExactlyInAnyOrder("submit a > a", "submit b > b", "submit c > c");
    }

    @Test
    void keepsResultsApartAndSaysWhatIsMissing() throws IOException {
        trace(result(0, kernel("a", 1, 5, 9)), result(7, kernel("a", 1, 5, 9)));

        assertThat(where("name", "process_name"))
                .extracting(name -> name.at("/args/name").asText())
                .containsExactly("T", "T (the first 1 of 8 events)");
        assertThat(where("cat", "kernel")).extracting(slice -> slice.get("pid")).doesNotHaveDuplicates();
        assertThat(flows()).containsExactly("submit a > a", "submit a > a");
    }

    @Test
    void drawsWorkThatSeemsJustEarlyAtItsSubmission() throws IOException {
        trace(result(0, kernel("early", 10, 7, 20)));

        assertThat(where("cat", "kernel"))
                .extracting(slice -> nanos(slice, "ts"), slice -> nanos(slice, "dur"))
                .containsExactly(tuple(10L, 13L));
        assertThat(flows()).containsExactly("submit early > early");
    }

    @Test
    void leavesOutAFlowThatWouldRunBackwards() throws IOException {
        trace(result(0, kernel("early", 2_000_000, 9, 20)));

        assertThat(where("cat", "kernel")).hasSize(1);
        assertThat(where("cat", "flow")).isEmpty();
    }

    private static Event kernel(String name, long submit, long start, long end) {
        return new Event("kernel", name, submit, start, end, submit, 7L, "main", submit, 0, 1, null, null, null);
    }

    private static ResultFile result(long omitted, Event... timeline) {
        ResultFile.Run run = new ResultFile.Run("2026-01-01T00:00:00Z", "2026-01-01T00:00:01Z", "0", ".", 1);
        return Results.unmeasured(new Results.Subject("test", "T", "T", false), run, Outcome.PASSED, "")
                .with(draft -> {
                    draft.backend = "opencl";
                    draft.timeline = List.of(timeline);
                    draft.eventsOmitted = omitted;
                });
    }
}
