package dev.gpuprof.contract.rocprofiler;

import static dev.gpuprof.contract.rocprofiler.FakeRocm.launch;
import static dev.gpuprof.contract.rocprofiler.FakeRocm.statistic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import org.junit.jupiter.api.Test;

/**
 * The life of counter configs, in a child JVM with one GPU. The fake aborts if one is destroyed twice or under a
 * dispatch, or is used afterwards. No two tests share a set of counters.
 */
class ConfigCases {
    private static final int CACHED = 16;

    /** The counter whose value is this number, for every launch. */
    private static String event(int number) {
        return "rocprofiler:SQ_EVENT_" + number;
    }

    private static GpuRecording start(String... counters) {
        return GpuRecording.start(GpuConfig.defaults().plusCounters(counters));
    }

    private static long countOnce(String counter) {
        try (GpuRecording recording = start(counter)) {
            launch("increment");
            return recording.profile().counter(counter);
        }
    }

    @Test
    void createsAConfigOnceAndReusesIt() {
        int before = statistic("creates");

        for (int i = 0; i < 5; i++) {
            assertThat(countOnce("rocprofiler:SQ_WAVES")).isEqualTo(32);
        }
        assertThat(statistic("creates")).isEqualTo(before + 1);
    }

    @Test
    void extendsABaseWithoutChangingIt() {
        int creates = statistic("creates");
        int extensions = statistic("extensions");
        try (GpuRecording outer = start(event(18))) {
            assertThat(countOnce(event(19))).isEqualTo(19);
            launch("increment");

            assertThat(outer.profile().counter(event(18))).isEqualTo(2 * 18);
        }
        assertThat(statistic("extensions")).isEqualTo(extensions + 1);
        assertThat(statistic("creates")).isEqualTo(creates + 2);
    }

    @Test
    void destroysAnEvictedConfigOnlyAfterItsLastDispatch() {
        GpuRecording waiting = start(event(17));
        Runnable unblock = FakeRocm.launchBlocked();
        waiting.close();
        for (int i = 0; i < CACHED; i++) {
            start(event(i)).close();
        }
        assertThat(statistic("creates") - statistic("destroys")).isEqualTo(CACHED + 1);

        unblock.run();
        assertThat(waiting.profile().counter(event(17))).isEqualTo(17);
        start().close();
        assertThat(statistic("creates") - statistic("destroys")).isEqualTo(CACHED);

        int creates = statistic("creates");
        assertThat(countOnce(event(17))).isEqualTo(17);
        assertThat(statistic("creates")).isEqualTo(creates + 1);
    }

    @Test
    void refusesARecordingWhoseCountersDoNotFitBesideTheOpenOnes() {
        try (GpuRecording open = start("dram.read.bytes", "dram.write.bytes")) {
            launch("increment");
            int creates = statistic("creates");

            assertThatThrownBy(() -> start("l2.hitRate"))
                    .isInstanceOf(GpuProfilingException.class)
                    .hasMessage("Cannot start recording: The counters conflict with an open recording: \"l2.hitRate\""
                            + " and its \"dram.read.bytes\", \"dram.write.bytes\" do not fit one pass on Fake Instinct"
                            + " (gfx90a). Close that recording first, or start this one without counters.");
            launch("increment");
            try (GpuRecording retry = start()) {
                launch("increment");
                assertThat(retry.profile().launches()).isEqualTo(1);
            }

            assertThat(open.profile().launches()).isEqualTo(3);
            assertThat(open.profile().counter("dram.read.bytes")).isEqualTo(3 * 2560);
            assertThat(open.profile().counter("dram.write.bytes")).isEqualTo(3 * 256);
            assertThat(statistic("creates")).isEqualTo(creates);
        }
        try (GpuRecording alone = start("l2.hitRate")) {
            launch("increment");
            assertThat(alone.profile().ratio("l2.hitRate")).isEqualTo(60 / 80.0);
        }
    }
}
