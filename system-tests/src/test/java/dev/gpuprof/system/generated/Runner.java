package dev.gpuprof.system.generated;

import static dev.gpuprof.assertj.GpuAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.testkernels.Cl;
import java.util.Base64;
import java.util.List;
import java.util.stream.LongStream;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** The main class of a child JVM. It runs the kernels of a range of seeds, and prints a line for each. */
final class Runner {
    enum Ending {
        RAN,
        REFUSED,
        FAILED
    }

    /** The bytes are the kernel's outputs if it ran, and a message otherwise. */
    record Result(Ending ending, byte[] bytes) {
        Result(Ending ending, String message) {
            this(ending, message.getBytes(UTF_8));
        }

        static boolean isOne(String line) {
            return line.matches("(RAN|REFUSED|FAILED) \\S+");
        }

        static Result parse(String line) {
            String[] words = line.split(" ");
            return new Result(Ending.valueOf(words[0]), Base64.getDecoder().decode(words[1]));
        }

        String message() {
            return new String(bytes, UTF_8);
        }

        void print() {
            System.out.println(ending + " " + Base64.getEncoder().encodeToString(bytes));
        }
    }

    private Runner() {}

    /** Takes "pocl" or "simulator", the first seed, and the seed after the last. */
    public static void main(String[] arguments) {
        List<GeneratedKernel> kernels = LongStream.range(Long.parseLong(arguments[1]), Long.parseLong(arguments[2]))
                .mapToObj(GeneratedKernel::new)
                .toList();
        if (arguments[0].equals("pocl")) {
            runOnPocl(kernels);
        } else {
            try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults())) {
                kernels.forEach(kernel -> simulate(recording, kernel).print());
            }
        }
    }

    /** PoCL compiles slowly, so one kernel calls them all. Without its optimiser it is also the better witness. */
    private static void runOnPocl(List<GeneratedKernel> kernels) {
        StringBuilder source = new StringBuilder(GeneratedKernel.PREAMBLE);
        kernels.forEach(kernel -> source.append(kernel.asFunction()));
        source.append("""
                kernel void generated(global const In *in, global char *out, int seed) {
                  local long8 mine[32];
                  size_t id = get_global_id(0);
                """);
        String call =
                "  if (seed == %1$d) generated%1$d(in + id, (global Out%1$d *)out + id, (local Shared%1$d *)mine);\n";
        kernels.forEach(kernel -> source.append(call.formatted(kernel.seed)));
        try (Cl cl = new Cl()) {
            cl_program program = cl.build(source + "}\n", "-w -cl-opt-disable");
            kernels.forEach(kernel -> run(cl, program, kernel, false).print());
        }
    }

    /** Each has its own program, since one kernel can make gpuprof build a whole program without the optimiser. */
    private static Result simulate(GpuRecording recording, GeneratedKernel kernel) {
        try (Cl cl = new Cl()) {
            Result[] result = new Result[1];
            GpuProfile profile =
                    recording.measure(() -> result[0] = run(cl, cl.build(kernel.asProgram(), "-w"), kernel, true));
            try {
                profile.counter("instructions");
            } catch (GpuProfilingException e) {
                return new Result(Ending.REFUSED, e.getMessage());
            }
            assertThat(profile).hasNoKernelErrors();
            return result[0];
        } catch (AssertionError | CLException e) {
            return new Result(Ending.FAILED, e.toString());
        }
    }

    private static Result run(Cl cl, cl_program program, GeneratedKernel kernel, boolean isAlone) {
        byte[] inputs = Inputs.of(kernel.seed);
        byte[] outputs = new byte[Inputs.ITEMS * kernel.outputs.bytesPerItem()];
        cl_mem in = cl.buffer(inputs.length);
        cl_mem out = cl.buffer(outputs.length);
        CL.clEnqueueWriteBuffer(cl.queue, in, true, 0, inputs.length, Pointer.to(inputs), 0, null, null);
        Object[] arguments = isAlone ? new Object[] {in, out} : new Object[] {in, out, (int) kernel.seed};
        cl.launch(cl.kernel(program, "generated", arguments), new long[] {Inputs.ITEMS}, new long[] {
            isAlone ? Inputs.ITEMS : 1
        });
        CL.clEnqueueReadBuffer(cl.queue, out, true, 0, outputs.length, Pointer.to(outputs), 0, null, null);
        return new Result(Ending.RAN, outputs);
    }
}
