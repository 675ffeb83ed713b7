package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.Internals;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import java.util.Map;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.cl_mem;
import org.junit.jupiter.api.Test;

/** The counts that baselines and comparisons gate. The contract suite checks the plain cases on each back end. */
class MetricsTest extends OnDevice {
    private static Metrics metrics(GpuProfile profile) {
        return new Metrics(Internals.ACCESS.profile(profile));
    }

    private static Map<String, Long> counts(GpuProfile profile) {
        return metrics(profile).measured().stream()
                .filter(metric -> metric.kind() != Metric.Kind.TIME)
                .collect(Collectors.toMap(Metric::key, metric -> metric.value().longValueExact()));
    }

    private cl_mem allocate(long bytes) {
        return CL.clCreateBuffer(cl.context, 0, bytes, null, null);
    }

    @Test
    void workItemsCoverEveryDimensionAndMoreShapesThanAreKept() {
        GpuProfile profile = record(() -> {
            for (long items = 1; items <= 100; items++) {
                cl.launch(increment, new long[] {items}, new long[] {1});
            }
            cl.launch(spin, new long[] {4, 3, 2}, new long[] {1, 1, 1});
        });

        assertThat(counts(profile))
                .containsEntry("kernel:increment workItems", 100L * 101 / 2)
                .containsEntry("kernel:spin workItems", 4L * 3 * 2)
                .containsEntry("total workItems", 5050L + 24);
    }

    @Test
    void anEmptyLaunchLeavesWorkItemsMeasured() {
        GpuProfile profile = record(() -> {
            cl.launch(increment);
            cl.launch(increment, new long[] {0}, null);
        });

        assertThat(counts(profile))
                .containsEntry("kernel:increment launches", 2L)
                .containsEntry("kernel:increment workItems", 64L);
    }

    @Test
    void aBufferMadeByCopyingIsOneCopy() {
        GpuProfile profile = record(() -> {
            cl.write(cl.buffer(400), 100);
            cl.readInts(data, 5);
        });

        assertThat(counts(profile))
                .containsEntry("total copiesToDevice", 2L)
                .containsEntry("total bytesToDevice", 400L + 100)
                .containsEntry("total copiesFromDevice", 1L);
    }

    @Test
    void aLeakBelongsToTheRegionOfItsAllocationAndAnEarlierBufferOffsetsNothing() {
        cl_mem earlier = allocate(5000);
        GpuProfile profile = record(() -> {
            CL.clReleaseMemObject(earlier);
            cl_mem scratch;
            try (GpuRegion region = Gpu.region("setUp")) {
                scratch = allocate(1000);
                cl.buffer(200);
            }
            CL.clReleaseMemObject(scratch);
            cl.buffer(40);
        });

        assertThat(counts(profile))
                .containsEntry("total leakedBytes", 200L + 40)
                .containsEntry("total peakAllocatedBytes", 1000L + 200);
        assertThat(profile.region("setUp").leakedBytes()).isEqualTo(200);
    }

    @Test
    void aFunctionThatWasNamedAndNeverCalledCountsZero() {
        Runnable work = () -> {
            launch(increment, 3);
            cl.finish();
            cl.finish();
        };
        GpuConfig api = GpuConfig.defaults().plusDomains(GpuDomain.API);

        assertThat(counts(record(api.withApiFunctions("clFinish", "clWaitForEvents"), work::run)))
                .containsEntry("total api.clFinish", 2L)
                .containsEntry("total api.clWaitForEvents", 0L)
                .doesNotContainKeys("total api.clEnqueueNDRangeKernel", "total apiCalls");
        assertThat(counts(record(api, work::run)))
                .containsEntry("total api.clFinish", 2L)
                .containsEntry("total api.clEnqueueNDRangeKernel", 3L)
                .containsEntry("total apiCalls", 3L + 2);
    }

    @Test
    void aDomainThatIsOffGivesReasonsAndNoZeros() {
        GpuProfile profile = record(GpuConfig.defaults().withDomains(GpuDomain.KERNEL), () -> {
            cl.launch(increment);
            cl.write(cl.buffer(400), 100);
        });
        String[] keys = {
            "total copiesToDevice", "total copiesFromDevice", "total leakedBytes", "total peakAllocatedBytes"
        };

        assertThat(counts(profile)).doesNotContainKeys(keys).doesNotContainKey("total apiCalls");
        assertThat(keys)
                .allSatisfy(key ->
                        assertThat(metrics(profile).notMeasured().get(key)).contains("domain is off"));
    }
}
