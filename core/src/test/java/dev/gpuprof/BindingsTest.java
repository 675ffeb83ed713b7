package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;

import com.aparapi.Range;
import com.aparapi.device.OpenCLDevice;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cl;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jocl.blast.CLBlast;
import org.jocl.blast.CLBlastLayout;
import org.jocl.blast.CLBlastTranspose;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

/** Real bindings, each in a JVM of its own, against PoCL's own trace. */
class BindingsTest {
    @ParameterizedTest
    @CsvSource({"jocl, 3", "lwjgl, 4", "aparapi, 5", "clblast, 2"})
    void seesExactlyWhatPoclRan(String binding, long launches, @TempDir Path folder) throws IOException {
        Needs.pocl();
        Path trace = folder.resolve("trace");

        String ours = new ChildJvm(BindingsTest.class, binding)
                .variable("POCL_DEVICES", "pthread")
                .variable("POCL_TRACING", "text")
                .variable("POCL_TRACING_OPT", trace)
                .run()
                .succeeded();

        List<String> completed = Files.readAllLines(trace).stream()
                .filter(line -> line.contains("| complete"))
                .toList();
        long ran = completed.stream()
                .filter(line -> line.contains("ndrange_kernel"))
                .count();
        assertThat(ran).isEqualTo(launches);
        assertThat(bytes(completed, "read_buffer")).isPositive();
        assertThat(ours)
                .isEqualTo(ran + " " + bytes(completed, "write_buffer") + " " + bytes(completed, "read_buffer"));
    }

    private static long bytes(List<String> lines, String command) {
        return lines.stream()
                .filter(line -> line.contains(command))
                .flatMap(line -> Pattern.compile("size=(\\d+)").matcher(line).results())
                .mapToLong(size -> Long.parseLong(size.group(1)))
                .sum();
    }

    public static void main(String[] arguments) {
        GpuProfile profile = OnDevice.record(() -> {
            switch (arguments[0]) {
                case "jocl" -> jocl();
                case "lwjgl" -> lwjgl();
                case "aparapi" -> aparapi();
                default -> sgemm(32, 2);
            }
        });
        assertThat(profile.kernelTime()).isPositive();
        // PoCL's trace has no line for data that comes with a buffer.
        long withBuffers = profile.activities().stream()
                .filter(each -> each.kind() == GpuActivity.Kind.COPY_TO_DEVICE
                        && each.name().equals("clCreateBuffer"))
                .mapToLong(each -> each.bytes().orElseThrow())
                .sum();
        System.out.println(
                profile.launches() + " " + (profile.bytesToDevice() - withBuffers) + " " + profile.bytesFromDevice());
        System.exit(0);
    }

    private static void jocl() {
        try (Cl cl = new Cl()) {
            cl_mem data = cl.buffer(4096);
            cl_kernel kernel = cl.kernel("increment", data);
            cl.write(data, 4096);
            IntStream.range(0, 3).forEach(i -> cl.launch(kernel));
            assertThat(cl.readInts(data, 64)).containsOnly(3);
        }
    }

    private static void lwjgl() {
        PointerBuffer handle = PointerBuffer.allocateDirect(1);
        int[] status = new int[1];
        CL10.clGetPlatformIDs(handle, (int[]) null);
        CL10.clGetDeviceIDs(handle.get(0), CL10.CL_DEVICE_TYPE_ALL, handle, (int[]) null);
        long device = handle.get(0);
        long context = CL10.clCreateContext(null, handle, null, 0, status);
        long queue = CL10.clCreateCommandQueue(context, device, 0, status);
        long program = CL10.clCreateProgramWithSource(context, Cl.source("known.cl"), null);
        CL10.clBuildProgram(program, device, "", null, 0);
        long kernel = CL10.clCreateKernel(program, "increment", status);
        long buffer = CL10.clCreateBuffer(context, 0, 4096, null);
        int[] values = new int[1024];
        CL10.clEnqueueWriteBuffer(queue, buffer, true, 0, values, null, null);
        CL10.clSetKernelArg1p(kernel, 0, buffer);
        handle.put(0, 1024);
        IntStream.range(0, 4)
                .forEach(i -> CL10.clEnqueueNDRangeKernel(queue, kernel, 1, null, handle, null, null, null));
        CL10.clEnqueueReadBuffer(queue, buffer, true, 0, values, null, null);
        assertThat(values).containsOnly(4);
    }

    private static void aparapi() {
        int[] values = new int[1024];
        com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
            @Override
            public void run() {
                values[getGlobalId()] += 1;
            }
        };
        Range range = OpenCLDevice.listDevices(null).get(0).createRange(1024, 64);
        IntStream.range(0, 5).forEach(i -> kernel.execute(range));
        assertThat(values).containsOnly(5);
    }

    static void sgemm(int n, int times) {
        try (Cl cl = new Cl()) {
            float[] ones = new float[n * n];
            Arrays.fill(ones, 1);
            cl_mem a = cl.buffer(ones);
            cl_mem c = cl.buffer(4L * n * n);
            cl.write(c, 4 * n * n);
            int plain = CLBlastTranspose.CLBlastTransposeNo;
            for (int i = 0; i < times; i++) {
                CLBlast.CLBlastSgemm(
                        CLBlastLayout.CLBlastLayoutRowMajor,
                        plain,
                        plain,
                        n,
                        n,
                        n,
                        1,
                        a,
                        0,
                        n,
                        a,
                        0,
                        n,
                        0,
                        c,
                        0,
                        n,
                        cl.queue,
                        null);
            }
            assertThat(cl.readFloats(c, n * n)).containsOnly(n);
        }
    }
}
