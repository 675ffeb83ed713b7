package dev.gpuprof.system.generated;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;

/** What each work-item reads: an array of each type. In this order they need no padding. */
final class Inputs {
    static final int ITEMS = 32;
    static final int LENGTH = 16;
    static final String DECLARATION = Scalar.NUMBERS.stream()
            .map(each -> each + " " + each + "s[" + LENGTH + "];")
            .collect(joining(" ", "typedef struct { ", " } In;\n"));

    private Inputs() {}

    static byte[] of(long seed) {
        Dice dice = new Dice(~seed);
        int bytes = Scalar.NUMBERS.stream().mapToInt(each -> each.bytes).sum();
        ByteBuffer all = ByteBuffer.allocate(ITEMS * LENGTH * bytes);
        while (all.hasRemaining()) {
            for (Scalar scalar : Scalar.NUMBERS) {
                for (int i = 0; i < LENGTH; i++) {
                    scalar.write(all, scalar.sample(dice));
                }
            }
        }
        return all.array();
    }
}
