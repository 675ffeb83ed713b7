package example;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gpuprof.Gpu;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.junit.GpuProfiled;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;

/** JCuda on an NVIDIA GPU. Without one, it is skipped. */
@GpuProfiled
class CudaTest {
    private static final int THREADS = 256;

    // data[threadIdx.x] += 1
    private static final String INCREMENT = """
            .version 7.0
            .target sm_50
            .address_size 64
            .visible .entry increment(.param .u64 data) {
                .reg .u32 %thread, %value;
                .reg .u64 %at;
                ld.param.u64 %at, [data];
                mov.u32 %thread, %tid.x;
                mad.wide.u32 %at, %thread, 4, %at;
                ld.u32 %value, [%at];
                add.u32 %value, %value, 1;
                st.u32 [%at], %value;
                ret;
            }
            """;

    @Test
    void copiesOnceForAllItsLaunches(GpuRecording gpu) {
        assumeTrue(Gpu.devices().stream().anyMatch(device -> device.backend().equals("cupti")), "needs an NVIDIA GPU");

        incrementTenTimes(new int[THREADS]);

        assertThat(gpu.profile()).kernel("increment").launches().isEqualTo(10);
        assertThat(gpu.profile()).bytesToDevice().isEqualTo(4 * THREADS);
        assertThat(gpu.profile()).bytesFromDevice().isEqualTo(4 * THREADS);
        assertThat(gpu.profile()).hasNoLeakedBuffers();
    }

    private static void incrementTenTimes(int[] values) {
        JCudaDriver.setExceptionsEnabled(true);
        JCudaDriver.cuInit(0);
        CUdevice device = new CUdevice();
        JCudaDriver.cuDeviceGet(device, 0);
        CUcontext context = new CUcontext();
        JCudaDriver.cuCtxCreate(context, 0, device);
        CUmodule module = new CUmodule();
        JCudaDriver.cuModuleLoadData(module, INCREMENT);
        CUfunction increment = new CUfunction();
        JCudaDriver.cuModuleGetFunction(increment, module, "increment");

        CUdeviceptr data = new CUdeviceptr();
        JCudaDriver.cuMemAlloc(data, 4L * THREADS);
        JCudaDriver.cuMemcpyHtoD(data, Pointer.to(values), 4L * THREADS);
        for (int i = 0; i < 10; i++) {
            JCudaDriver.cuLaunchKernel(increment, 1, 1, 1, THREADS, 1, 1, 0, null, Pointer.to(Pointer.to(data)), null);
        }
        JCudaDriver.cuMemcpyDtoH(Pointer.to(values), data, 4L * THREADS);
        JCudaDriver.cuMemFree(data);
        JCudaDriver.cuCtxDestroy(context);
    }
}
