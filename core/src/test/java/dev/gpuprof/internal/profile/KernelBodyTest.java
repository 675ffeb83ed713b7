package dev.gpuprof.internal.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KernelBodyTest {
    private static List<Integer> linesOfK(String... lines) {
        return KernelBody.linesIn(String.join("\r\n", lines), "k").stream()
                .boxed()
                .toList();
    }

    @Test
    void declarationsCallsCommentsAndLiteralsAreNoDefinition() {
        assertThat(linesOfK(
                        "kernel void k(global int* y);",
                        "/* k(y) {",
                        "*/ int peak(int x) { return x; } // k() {",
                        "kernel void k",
                        "    (global int* y) {",
                        "    if (y[0] == '}') { printf(\"\\\"}\"); } // }",
                        "}",
                        "kernel void k2(global int* y) { k(y); { } }"))
                .containsExactly(4, 5, 6, 7);
    }

    @Test
    void eachSideOfAConditionCounts() {
        assertThat(linesOfK("#if A", "kernel void k() {}", "#else", "kernel void k() {", "}", "#endif"))
                .containsExactly(2, 4, 5);
        assertThat(linesOfK("", "kernel void k() {", "#if A", "if (a) {", "#else", "if (b) {", "#endif", "} }"))
                .containsExactly(2, 3, 4, 5, 6, 7, 8);
    }

    @Test
    void aNameThatAMacroMakesIsNotFound() {
        assertThat(linesOfK("#define NAME k", "kernel void NAME(global int* y) {", "}"))
                .isEmpty();
        assertThat(linesOfK()).isEmpty();
    }
}
