package dev.gpuprof.internal.assertions;

import org.assertj.core.api.LongAssert;
import org.assertj.core.data.Offset;
import org.assertj.core.data.Percentage;

/** For a total that is known only in part. Its comparator refuses unless the bound alone decides. */
public class LowerBoundAssert extends LongAssert {
    public LowerBoundAssert(Long atLeast) {
        super(atLeast);
    }

    // These four go round the comparator. Equality asks it, and never holds.

    @Override
    public LongAssert isCloseTo(long expected, Offset<Long> offset) {
        return isEqualTo(expected);
    }

    @Override
    public LongAssert isCloseTo(Long expected, Offset<Long> offset) {
        return isEqualTo(expected.longValue());
    }

    @Override
    public LongAssert isCloseTo(long expected, Percentage percentage) {
        return isEqualTo(expected);
    }

    @Override
    public LongAssert isCloseTo(Long expected, Percentage percentage) {
        return isEqualTo(expected.longValue());
    }

    /** The one comparison that a tie decides. */
    @Override
    public LongAssert isGreaterThanOrEqualTo(long other) {
        return actual == other ? myself : super.isGreaterThanOrEqualTo(other);
    }
}
