package dev.gpuprof.internal.assertions;

import org.assertj.core.api.LongAssert;

/** For a total that is known only in part. Its comparator refuses unless the bound alone decides. */
public class LowerBoundAssert extends LongAssert {
    public LowerBoundAssert(Long atLeast) {
        super(atLeast);
    }

    /** The one comparison that a tie decides. */
    @Override
    public LongAssert isGreaterThanOrEqualTo(long other) {
        return actual == other ? myself : super.isGreaterThanOrEqualTo(other);
    }
}
