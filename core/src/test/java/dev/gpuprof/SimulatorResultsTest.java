package dev.gpuprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Idioms that plain Oclgrind computes wrongly. Java computes what they should give. */
@Tag("simulator")
class SimulatorResultsTest extends OnDevice {
    // It needs an integer of 33 bits once the optimiser has closed the sum.
    private static final String SUM = "uint sum = 0; for (uint j = 0; j < i + 1; j++) sum += j * j; out[i] = sum;";

    private static String kernel(String name, String body) {
        return "kernel void " + name + "(global int* out) { int i = get_global_id(0);\n" + body + " }\n";
    }

    private static Arguments idiom(String body, IntUnaryOperator expected) {
        return arguments(body, named("in Java", expected));
    }

    static Stream<Arguments> idioms() {
        return Stream.of(
                idiom("int c = i & 7; if (c == 0 || c == 7) out[i] = 1;", i -> i % 8 == 0 || i % 8 == 7 ? 1 : 0),
                idiom(
                        "switch (i & 3) { case 0: out[i] = i; break; case 1: out[i] = -i; break;"
                                + " case 2: out[i] = i * i; break; case 3: atomic_add(out + i, 4); }",
                        i -> new int[] {i, -i, i * i, 4}[i & 3]),
                idiom(
                        "float4 p = convert_float4((int4)(i, 9, 0, 0)); p.x = p.x > p.y ? 1 : 0; out[i] = p.x;",
                        i -> i > 9 ? 1 : 0),
                idiom("int4 v = (int4)(i) * (int4)(1, 2, 3, 4); out[i] = -(v > 40).s2;", i -> 3 * i > 40 ? 1 : 0),
                idiom("int4 v = min((int4)(i, i + 1, i + 2, i + 3), 20); out[i] = v.w;", i -> Math.min(i + 3, 20)),
                idiom("uchar8 v = max((uchar8)(i), (uchar) 9); out[i] = v.s7;", i -> Math.max(i, 9)),
                idiom(
                        "short4 v = clamp((short4)(i - 32), (short) -5, (short) 7); out[i] = v.z;",
                        i -> Math.min(Math.max(i - 32, -5), 7)),
                idiom("out[i] = ldexp((float4)(i), 3).w;", i -> 8 * i),
                idiom("out[i] = mad_sat((long) i, -3L, 7L);", i -> 7 - 3 * i),
                idiom("out[i] = sub_sat((long) i, LONG_MIN) == LONG_MAX;", i -> 1),
                idiom("out[i] = add_sat(LONG_MIN + i, LONG_MIN) == LONG_MIN;", i -> 1),
                idiom(
                        "out[i] = as_int(bitselect(1.0f, as_float(i), as_float(0x3F)));",
                        i -> Float.floatToIntBits(1) | i),
                idiom("out[i] = isnormal(as_float(i << 18));", i -> i >= 32 ? 1 : 0),
                idiom("out[i] = as_int(sign((float) i));", i -> Float.floatToIntBits(Math.signum(i))),
                idiom("out[i] = convert_int_sat(i == 5 ? NAN : i);", i -> i == 5 ? 0 : i),
                idiom(
                        "out[i] = as_int((float) ((1L << 60) + (1L << 36) + i));",
                        i -> Float.floatToIntBits((float) ((1L << 60) + (1L << 36) + i))),
                idiom(
                        "local int3 p[64]; p[i] = (int3)(i, 1, 2); barrier(CLK_LOCAL_MEM_FENCE); int3 old = p[i];"
                                + " p[i] = (int3)(9, i, 9); barrier(CLK_LOCAL_MEM_FENCE); if (i & 1) p[i] = old;"
                                + " barrier(CLK_LOCAL_MEM_FENCE); out[i] = p[i].x;",
                        i -> i % 2 == 1 ? i : 9),
                idiom(
                        "int4 a[2] = {(int4)(0, i, 1, 1), (int4)(1, i / 2, 1, 1)}; int c = a[i & 1].y & 3;"
                                + " if (c == 0 || c == 3) out[i] = 1;",
                        i -> new int[] {1, 0, 0, 1}[(i >> (i & 1)) & 3]),
                idiom(SUM, i -> i * (i + 1) * (2 * i + 1) / 6),
                idiom(
                        "local int4 a[128]; a[2 * i] = 1; a[2 * i + 1] = 2; int j = 2 * i + out[i], k = 2 * i + (i & 1);"
                                + " barrier(CLK_LOCAL_MEM_FENCE); int4 v = a[j]; a[k] = 50; v.x = 7; a[j] = v;"
                                + " barrier(CLK_LOCAL_MEM_FENCE); out[i] = a[2 * i].x + a[2 * i].y;",
                        i -> 8));
    }

    @ParameterizedTest
    @MethodSource("idioms")
    void anIdiomComesOutRight(String body, IntUnaryOperator expected) {
        cl_program program = cl.build(kernel("k", body), "");
        cl_mem recorded = cl.buffer(256);
        cl_mem unrecorded = cl.buffer(256);

        GpuProfile profile = record(() -> cl.launch(cl.kernel(program, "k", recorded)));
        cl.launch(cl.kernel(program, "k", unrecorded));

        assertThat(profile.profile.kernelErrors()).isEmpty();
        assertThat(cl.readInts(recorded, 64))
                .containsExactly(IntStream.range(0, 64).map(expected).toArray())
                .containsExactly(cl.readInts(unrecorded, 64));
    }

    @Test
    void aVectorComparisonTurnedIntoAFloatIsOne() {
        cl_mem pair = cl.buffer(new float[] {5, 2, 0, 0});
        String source = "kernel void k(global float4* a) { float4 p = a[0]; a[0].x = p.x > p.y ? 1 : 0; }";

        cl.launch(cl.kernel(cl.build(source, ""), "k", pair), new long[] {1}, null);

        assertThat(cl.readFloats(pair, 4)).containsExactly(1, 2, 0, 0);
    }

    /** Its result passes through a variable of one bit. */
    @Test
    void anUnoptimisedFunctionReturnsABool() {
        String source =
                "bool small(int i) { if (i < 2) return true; return false; }" + kernel("k", "out[i] = small(i);");
        cl_mem out = cl.buffer(256);

        GpuProfile profile = record(() -> cl.launch(cl.kernel(cl.build(source, "-cl-opt-disable"), "k", out)));

        assertThat(profile.counter("global.store.bytes")).isEqualTo(256);
        assertThat(cl.readInts(out, 4)).containsExactly(1, 1, 0, 0);
    }

    @Test
    void aKernelKeepsItsInstructionsBesideOnesThatNeedRepair() {
        String plain = kernel("plain", "for (int j = 0; j < out[i] + 3; j++) out[64 + i] += out[128 + j] * 3;");
        String others = kernel("narrow", "int c = i & 7; if (c == 0 || c == 7) out[i] = 1;")
                + kernel("wide", "char3 c = vload3(i, (global char*) out); out[i] = as_int((char4)(c, 0)) >> 3;");

        assertThat(instructionsOfPlain(plain + others)).isEqualTo(instructionsOfPlain(plain));
    }

    private long instructionsOfPlain(String source) {
        return record(() -> cl.launch(cl.kernel(cl.build(source, ""), "plain", cl.buffer(1024))))
                .counter("instructions");
    }
}
