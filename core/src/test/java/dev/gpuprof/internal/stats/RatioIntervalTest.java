package dev.gpuprof.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.GpuVerdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RatioIntervalTest {
    // The ranks are those of the published tables for the sign test.
    @ParameterizedTest
    @CsvSource({"6, 1, 6", "10, 2, 9", "30, 10, 21", "100, 40, 61"})
    void theIntervalLiesAtTheSignTestsRanks(int pairs, double lower, double upper) {
        List<Double> ratios = new ArrayList<>(
                IntStream.rangeClosed(1, pairs).asDoubleStream().boxed().toList());
        Collections.shuffle(ratios, new Random(1));

        RatioInterval interval = RatioInterval.of(ratios, 0.95);

        assertThat(List.of(interval.lower(), interval.upper())).containsExactly(lower, upper);
    }

    @Test
    void fivePairsDecideNothing() {
        assertThat(RatioInterval.of(Collections.nCopies(5, 2.0), 0.95).verdict(5))
                .isEqualTo(GpuVerdict.INCONCLUSIVE);
    }

    @ParameterizedTest
    @CsvSource({
        "1.06, 1.2, SLOWER",
        "1.04, 1.2, INCONCLUSIVE",
        "0.96, 1.04, SAME",
        "0.8, 0.96, INCONCLUSIVE",
        "0.8, 0.94, FASTER"
    })
    void aVerdictNeedsTheWholeInterval(double lower, double upper, GpuVerdict expected) {
        assertThat(new RatioInterval(lower, lower, upper, 30).verdict(5)).isEqualTo(expected);
    }
}
