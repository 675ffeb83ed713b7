package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.profile.KernelError;
import dev.gpuprof.testkernels.ChildJvm;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_image_format;
import org.jocl.cl_mem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Accesses that Oclgrind reports in another shape than the kernel has them. Each launch is two warps. */
@Tag("simulator")
class SimulatorAccessesTest extends OnDevice {
    private GpuProfile run(String parameters, String body, String options, Object... arguments) {
        String source = "kernel void k(" + parameters + ") { int i = get_local_id(0);\n" + body + " }";
        return record(() -> cl.launch(cl.kernel(cl.build(source, options), "k", arguments)));
    }

    private static List<Long> counts(GpuProfile profile, String prefix, String... names) {
        return Stream.of(names).map(name -> profile.counter(prefix + name)).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int4  | out[i] = (int4)(in[i], i + 1, i, 2 * i);          | 16 | 16
            int4  | out[i] = (int4)(in[i], 1, i, 0);                  | 16 | 16
            int4  | out[i] = (int4)(vload2(i, in), i, 2 * i);         | 16 | 16
            int4  | int4 v = vload4(i, in); v.y = i; out[i] = v;      | 16 | 16
            int2  | out[i] = (int2)(in[i], i);                        |  8 |  8
            int3  | out[i] = (int3)(in[i], 1, i);                     | 12 | 16
            int3  | out[i] = vload3(i, in) + 1;                       | 12 | 16
            int4  | out[i].y = in[i];                                 |  4 | 16
            """)
    void aVectorIsStoredOnce(String type, String body, long bytes, long stride) {
        for (String options : List.of("", "-cl-opt-disable")) {
            GpuProfile profile = run("global " + type + "* out, global int* in", body, options, data, cl.buffer(1024));

            assertThat(counts(profile, "global.store.", "bytes", "requests", "sectors"))
                    .containsExactly(64 * bytes, 2L, 64 * stride / 32);
        }
    }

    @Test
    void aJoinedStoreWritesEveryComponent() {
        run("global int4* out", "out[i] = (int4)(i, 5, i * i, -i);", "", data);

        assertThat(cl.readInts(data, 256))
                .containsExactly(IntStream.range(0, 64)
                        .flatMap(i -> IntStream.of(i, 5, i * i, -i))
                        .toArray());
    }

    @Test
    void aVectorOfComponentsUsesNothingUninitialised() {
        assertThat(ChildJvm.calling(SimulatorAccessesTest.class, "squareComplexNumbers")
                        .property("gpuprof.backend", "simulator")
                        .property("gpuprof.checks", "all")
                        .run()
                        .succeeded())
                .isEqualTo("[]");
    }

    static void squareComplexNumbers() {
        SimulatorAccessesTest test = new SimulatorAccessesTest();
        test.openDevice();
        String body = "float2 z = a[i]; a[64 + i] = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y);";
        body += "\nfloat2 old = a[128 + i]; a[128 + i + (int) z.x] = 1; old.x = 2; a[128 + i] = old;";
        System.out.println(
                test.run("global float2* a", body, "", test.data).profile.kernelErrors());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, "})
    @SuppressWarnings("deprecation")
    void aPixelIsOneGlobalLoad(String sampler) {
        cl_image_format format = new cl_image_format();
        format.image_channel_order = CL.CL_RGBA;
        format.image_channel_data_type = CL.CL_FLOAT;
        cl_mem image = CL.clCreateImage2D(
                cl.context,
                CL.CL_MEM_COPY_HOST_PTR,
                new cl_image_format[] {format},
                64,
                1,
                0,
                Pointer.to(new float[256]),
                null);

        GpuProfile profile = run(
                "global float4* out, read_only image2d_t image",
                "out[i] = read_imagef(image, " + sampler + "(int2)(i, 0));",
                "",
                data,
                image);
        CL.clReleaseMemObject(image);

        assertThat(counts(profile, "global.load.", "bytes", "requests", "sectors"))
                .containsExactly(64L * 16, 2L, 64L * 16 / 32);
        assertThat(profile.counter("constant.load.bytes")).isZero();
    }

    @Test
    void eachAsynchronousCopyStartsAWarpOfItsOwn() {
        GpuProfile profile = run("global float* y", """
                local float t[40], u[40];
                event_t e = async_work_group_copy(t, y, 40, 0);
                e = async_work_group_copy(u, y + 1024, 40, e);
                wait_group_events(1, &e);
                if (i < 40) y[4096 + i] = t[i] + u[i];""", "", data);

        assertThat(profile.counter("shared.bankConflicts")).isZero();
        assertThat(counts(profile, "global.load.", "bytes", "requests", "sectors"))
                .containsExactly(2L * 160, 2L * 2, 2L * 5);
        assertThat(profile.profile.kernel("k").lines("global.load.bytes").keySet())
                .extracting(line -> line.number())
                .containsExactlyInAnyOrder(3, 4);
    }

    private List<KernelError> racesOf(String reading, int writer, int reader) {
        String body = "local int s; int x = out[i];\nif (i == writer) s = x + 1;\n" + reading + "\nout[i] = x;";
        return run("global int* out, int writer, int reader", body, "", cl.buffer(256), writer, reader)
                .profile
                .kernelErrors();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if (i == reader) x = s;",
                "if (i == reader) x += s;",
                "x = i == reader && s > 0;",
                "for (int j = 0; j < writer + 2; j++) if (i == reader) x = x * j + s;",
            })
    void aGuardedLoadRacesOnlyIfItsGuardLetsItThrough(String reading) {
        for (int writer : new int[] {0, 63}) {
            assertThat(racesOf(reading, writer, writer)).isEmpty();
            assertThat(racesOf(reading, writer, 5)).isNotEmpty().allSatisfy(race -> assertThat(race.what())
                    .isEqualTo("data race in local memory"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"x *= s;", "x &= s;"})
    void dataThatIsZeroGuardsNothing(String reading) {
        assertThat(racesOf(reading, 0, 0)).isNotEmpty();
    }

    @Test
    void aLoadThatWasThrownAwayHidesNoOtherRace() {
        String reading = "if (i == writer) x += s;\nif (i == reader) x = *(volatile local int*) &s;";

        assertThat(racesOf(reading, 63, 5)).isNotEmpty();
    }
}
