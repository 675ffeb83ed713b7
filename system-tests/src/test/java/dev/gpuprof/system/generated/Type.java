package dev.gpuprof.system.generated;

/** A scalar, which has one lane, or a vector. */
record Type(Scalar scalar, int lanes) {
    static final Type BOOL = new Type(Scalar.BOOL, 1);

    boolean isVector() {
        return lanes > 1;
    }

    /** C computes with such a value as an int. */
    boolean isPromoted() {
        return lanes == 1 && scalar.bytes < 4;
    }

    Type of(Scalar other) {
        return new Type(other, lanes);
    }

    Type withLanes(int count) {
        return new Type(scalar, count);
    }

    /** This is also its alignment. */
    int bytes() {
        return scalar.bytes * (lanes == 3 ? 4 : lanes);
    }

    @Override
    public String toString() {
        return scalar + (isVector() ? Integer.toString(lanes) : "");
    }
}
