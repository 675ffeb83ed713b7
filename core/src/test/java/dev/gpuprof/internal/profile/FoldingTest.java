package dev.gpuprof.internal.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.gpuprof.internal.shim.RecordView;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FoldingTest {
    @Property(tries = 15, seed = "31")
    void busyTimeEqualsPaintingEveryNanosecond(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 150_000) int launches) {
        Random random = new Random(seed);
        BusyTime busy = new BusyTime();
        BitSet[] painted = Stream.generate(BitSet::new).limit(3).toArray(BitSet[]::new);
        for (int i = 0; i < launches; i++) {
            int start = 10 * i + random.nextInt(500);
            int end = start + random.nextInt(25);
            int cell = random.nextInt(3);
            painted[cell].set(start, end);
            busy.add(start, end, cell);
            if (i % 1000 == 0) {
                busy.compact();
            }
        }

        for (long choice = 1; choice < 8; choice++) {
            BitSet cells = BitSet.valueOf(new long[] {choice});
            BitSet union = new BitSet();
            cells.stream().forEach(cell -> union.or(painted[cell]));
            assertThat(busy.finished().nanos(cells)).hasValue(union.cardinality());
        }
    }

    @Test
    void anIntervalBehindTheSweepMakesBusyTimeUnknown() {
        BusyTime busy = new BusyTime();
        LongStream.range(0, 100_000).forEach(i -> busy.add(10 * i, 10 * i + 5, 0));
        busy.compact();
        busy.add(0, 1_000_000, 0);

        assertThat(busy.finished().nanos(BitSet.valueOf(new long[] {1}))).isEmpty();
        assertThat(busy.finished().whyUnknown()).get().asString().contains("reported only after 32768 or more");
    }

    @Test
    void eachOtherLimitOfBusyTimeIsNamedAsItself() {
        BusyTime tenHours = new BusyTime();
        tenHours.add(0, 1, 0);
        tenHours.add(Duration.ofHours(10).toNanos(), Duration.ofHours(10).toNanos() + 1, 0);
        BusyTime manyRegions = new BusyTime();
        manyRegions.add(0, 1, 65_536);
        // Each of the 201 * 200 / 2 pairs of cells overlaps once.
        BusyTime manyPairs = new BusyTime();
        long time = 0;
        for (int one = 0; one <= 200; one++) {
            for (int other = 0; other < one; other++) {
                manyPairs.add(time, time + 1, one);
                manyPairs.add(time, time + 1, other);
                time += 2;
            }
        }

        assertThat(tenHours.finished().whyUnknown()).get().asString().contains("more than 9 hours apart");
        assertThat(manyRegions.finished().whyUnknown()).get().asString().contains("more than 65536 combinations");
        assertThat(manyPairs.finished().whyUnknown()).get().asString().startsWith("Too many launches overlapped");
    }

    @Property(tries = 60, seed = "32")
    void percentilesAreWithinOnePercentAndExtremesExact(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 3000) int count) {
        long[] nanos = new Random(seed)
                .doubles(count, 0, 25)
                .mapToLong(exponent -> (long) Math.exp(exponent))
                .toArray();
        Durations[] parts = {new Durations(), new Durations()};
        Arrays.stream(nanos).forEach(each -> parts[each % 7 == 0 ? 0 : 1].add(each));
        parts[0].add(parts[1]);
        Arrays.sort(nanos);

        assertThat(parts[0].total()).isEqualTo(Arrays.stream(nanos).sum());
        assertThat(parts[0].percentile(0)).isEqualTo(nanos[0]);
        assertThat(parts[0].percentile(100)).isEqualTo(nanos[count - 1]);
        for (int percent = 1; percent < 100; percent += 7) {
            assertThat(parts[0].percentile(percent))
                    .isCloseTo(nanos[(percent * count + 99) / 100 - 1], withinPercentage(1));
        }
    }

    @Test
    void theCountsOfCalleesStayApartFromALinesOwn() {
        CounterTally launch = new CounterTally(0);
        launch.add(lineCount(3, 256, 0));
        launch.add(lineCount(9, 64, 0));
        launch.add(lineCount(9, 256, 128));
        CounterTally twice = new CounterTally(0);
        twice.add(launch);
        twice.add(launch);

        assertThat(twice.lines).isEqualTo(Map.of(new SourceLine(0, 0, 3), 512L, new SourceLine(0, 0, 9), 128L));
        assertThat(twice.inCallees).isEqualTo(Map.of(new SourceLine(0, 0, 9), 512L));
    }

    // As record.h lays it out.
    private static RecordView lineCount(int line, long amount, long flags) {
        long[] words = new long[RecordView.WORDS];
        words[56 / 8] = amount;
        words[152 / 8] = line | (long) RecordView.LINE_COUNTER << 32 | flags << 48;
        return new RecordView(words, 0);
    }

    @Test
    void aCppKernelHasShortNames() {
        String full = "void a::ns::scale<std::pair<int, int>, (bool)1>(float*, int)";

        assertThat(List.of(
                        "scale",
                        "ns::scale",
                        "a::ns::scale",
                        "scale<std::pair<int,int>,(bool)1>",
                        "scale(float *, int)",
                        full.replace(", ", ",")))
                .allMatch(name -> ShortNames.fits(name, full));
        assertThat(List.of("cale", "s::scale", "a::scale", "ns", "scale<int>", "scale(int)", "pair", "void", ""))
                .noneMatch(name -> ShortNames.fits(name, full));
        assertThat(ShortNames.fits("add", "(anonymous namespace)::add(int*)")).isTrue();
    }
}
