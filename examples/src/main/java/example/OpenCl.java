package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/** Plain JOCL: no profiling flag, no events, and nothing of gpuprof. */
@SuppressWarnings("deprecation") // works on OpenCL 1.2 too
public final class OpenCl implements AutoCloseable {
    private final cl_context context;
    private final cl_command_queue queue;
    private final Deque<Runnable> releases = new ArrayDeque<>();

    public OpenCl() {
        CL.setExceptionsEnabled(true);
        cl_platform_id[] platform = new cl_platform_id[1];
        cl_device_id[] device = new cl_device_id[1];
        CL.clGetPlatformIDs(1, platform, null);
        CL.clGetDeviceIDs(platform[0], CL.CL_DEVICE_TYPE_ALL, 1, device, null);
        context = CL.clCreateContext(null, 1, device, null, null, null);
        queue = CL.clCreateCommandQueue(context, device[0], 0, null);
    }

    cl_kernel kernel(String name, String options) {
        try (InputStream in = OpenCl.class.getResourceAsStream("kernels.cl")) {
            String[] source = {new String(in.readAllBytes(), UTF_8)};
            cl_program program = CL.clCreateProgramWithSource(context, 1, source, null, null);
            CL.clBuildProgram(program, 0, null, options, null, null);
            cl_kernel kernel = CL.clCreateKernel(program, name, null);
            CL.clReleaseProgram(program);
            releases.push(() -> CL.clReleaseKernel(kernel));
            return kernel;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    cl_mem upload(float[] values) {
        cl_mem buffer =
                CL.clCreateBuffer(context, CL.CL_MEM_COPY_HOST_PTR, 4L * values.length, Pointer.to(values), null);
        releases.push(() -> CL.clReleaseMemObject(buffer));
        return buffer;
    }

    float[] download(cl_mem buffer, int length) {
        float[] values = new float[length];
        CL.clEnqueueReadBuffer(queue, buffer, true, 0, 4L * length, Pointer.to(values), 0, null, null);
        return values;
    }

    void launch(cl_kernel kernel, cl_mem from, cl_mem to, int n, long[] global, long[] local) {
        CL.clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(from));
        CL.clSetKernelArg(kernel, 1, Sizeof.cl_mem, Pointer.to(to));
        CL.clSetKernelArg(kernel, 2, Sizeof.cl_int, Pointer.to(new int[] {n}));
        CL.clEnqueueNDRangeKernel(queue, kernel, global.length, null, global, local, 0, null, null);
    }

    public void finish() {
        CL.clFinish(queue);
    }

    @Override
    public void close() {
        finish();
        releases.forEach(Runnable::run);
        CL.clReleaseCommandQueue(queue);
        CL.clReleaseContext(context);
    }
}
