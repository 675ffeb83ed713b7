package dev.gpuprof.contract.mspti;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static dev.gpuprof.contract.Recordings.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuActivity.Kind;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfile;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What holds for the other records with or without the preload. */
class CollectiveAndMarkerCases extends OnFake {
    @Test
    void recordsCollectives() {
        AscendWorkload npu = device();
        GpuProfile profile = record(() -> {
            npu.allReduce(1024, FP16);
            npu.allReduce(10, FP32);
        });

        assertThat(profile).communicatedBytes().isEqualTo(1024 * 2 + 10 * 4);
        GpuActivity first = only(Kind.COMMUNICATION, profile).get(0);
        assertThat(first.name()).isEqualTo("hcom_allReduce_");
        assertThat(first.detail()).hasValue("group world, 1024 x fp16, RING");
        assertThat(first.duration()).hasValue(Duration.ofNanos(4000));
        assertThat(profile.launches()).isZero();
    }

    @Test
    void recordsMarkers() {
        AscendWorkload npu = device();
        npu.mark("too early");
        GpuProfile profile = record(GpuConfig.defaults().plusDomains(GpuDomain.MARKER), () -> {
            npu.mark("step");
            npu.range("phase");
            npu.launch("spin");
        });

        assertThat(only(Kind.MARK, profile))
                .allMatch(mark -> mark.duration().isPresent() && mark.detail().isEmpty())
                .extracting(GpuActivity::name)
                .containsExactly("step", "phase");
    }
}
