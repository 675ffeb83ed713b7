package dev.gpuprof.system.generated;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;

/** OpenCL's scalar types. A value travels as its bits, in a long. */
enum Scalar {
    CHAR(1),
    UCHAR(1),
    SHORT(2),
    USHORT(2),
    INT(4),
    UINT(4),
    LONG(8),
    ULONG(8),
    FLOAT(4),
    DOUBLE(8),
    BOOL(1);

    static final List<Scalar> NUMBERS = List.of(values()).subList(0, BOOL.ordinal());
    static final List<Scalar> INTEGERS = NUMBERS.subList(0, FLOAT.ordinal());
    static final List<Scalar> REALS = List.of(FLOAT, DOUBLE);

    final int bytes;

    Scalar(int bytes) {
        this.bytes = bytes;
    }

    boolean isReal() {
        return REALS.contains(this);
    }

    boolean isSigned() {
        return this == signed();
    }

    Scalar signed() {
        return INTEGERS.get(2 * Integer.numberOfTrailingZeros(bytes));
    }

    Scalar unsigned() {
        return INTEGERS.get(signed().ordinal() + 1);
    }

    /** Small values, which make comparisons come out equal, and those at the edges are the most likely. */
    long sample(Dice dice) {
        if (isReal()) {
            double real = sampleReal(dice);
            return this == FLOAT ? Float.floatToIntBits((float) real) : Double.doubleToLongBits(real);
        }
        int width = 8 * bytes;
        long value =
                switch (dice.below(8)) {
                    case 0, 1, 2 -> dice.between(-3, 9);
                    case 3 -> (1L << (width - 1)) + dice.between(-2, 1);
                    case 4 -> (1L << dice.below(width)) + dice.between(-1, 1);
                    case 5 -> dice.bits() >> dice.below(64);
                    default -> dice.bits();
                };
        return isSigned() ? value << -width >> -width : value << -width >>> -width;
    }

    private static double sampleReal(Dice dice) {
        double sign = dice.oneOf(1, -1);
        return switch (dice.below(10)) {
            case 0 -> sign * dice.oneOf(0.0, 0.0, Double.NaN, Double.POSITIVE_INFINITY, 1e-40, 1e-310, 3e38);
            case 1 -> sign * Math.scalb(1.0, dice.oneOf(7, 8, 15, 16, 24, 31, 32, 63, 64)) + dice.between(-2, 2) / 2.0;
            case 2, 3, 4 -> Math.scalb((double) dice.bits(), dice.between(-70, -45));
            default -> dice.between(-8, 12) / 2.0;
        };
    }

    String literal(long bits) {
        if (isReal()) {
            double real = this == FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
            return "(" + (Double.isFinite(real) ? real : 1.0) + (this == FLOAT ? "f)" : ")");
        }
        return switch (this) {
            case INT -> bits == Integer.MIN_VALUE ? "INT_MIN" : "(" + bits + ")";
            case LONG -> bits == Long.MIN_VALUE ? "LONG_MIN" : "(" + bits + "L)";
            case UINT -> bits + "U";
            case ULONG -> Long.toUnsignedString(bits) + "UL";
            default -> "((" + this + ")" + bits + ")";
        };
    }

    void write(ByteBuffer to, long bits) {
        for (int i = 0; i < bytes; i++) {
            to.put((byte) (bits >> 8 * i));
        }
    }

    /** Two values have the same text if they have the same bits, or are both NaN. */
    String read(byte[] from, int offset) {
        long bits = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            bits = bits << 8 | (isSigned() && i == bytes - 1 ? from[offset + i] : from[offset + i] & 0xFF);
        }
        return switch (this) {
            case FLOAT -> Float.toString(Float.intBitsToFloat((int) bits));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(bits));
            case ULONG -> Long.toUnsignedString(bits);
            default -> Long.toString(bits);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
