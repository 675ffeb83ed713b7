package dev.gpuprof.internal.assertions;

import dev.gpuprof.GpuProfilingException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AbstractListAssert;
import org.assertj.core.api.AbstractObjectAssert;
import org.assertj.core.api.AbstractSoftAssertions;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Condition;
import org.assertj.core.api.InstanceOfAssertFactory;
import org.assertj.core.api.LongAssert;
import org.assertj.core.api.ObjectAssert;
import org.assertj.core.api.RecursiveAssertionAssert;
import org.assertj.core.api.RecursiveComparisonAssert;
import org.assertj.core.api.recursive.assertion.RecursiveAssertionConfiguration;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.assertj.core.data.Offset;
import org.assertj.core.data.Percentage;
import org.jspecify.annotations.Nullable;

/**
 * For a total that is known only in part: an assertion passes only if it holds for every value from the bound up.
 * Comparisons ask a comparator, which refuses unless the bound decides. The methods that go round it are overridden,
 * and LowerBoundAssertTest finds those that a newer AssertJ adds.
 */
public class LowerBoundAssert extends LongAssert {
    private String whyNot = "";
    private @Nullable AbstractSoftAssertions soft;

    /** For AssertJ's proxies; use {@link #of}. */
    public LowerBoundAssert(Long atLeast) {
        super(atLeast);
    }

    /** @param soft collects the refusals; without it they are thrown */
    @SuppressWarnings("unchecked") // proxy wants a class that is its own SELF
    public static LongAssert of(long bound, String whyNot, @Nullable AbstractSoftAssertions soft) {
        LowerBoundAssert assertion = soft == null
                ? new LowerBoundAssert(bound)
                : (LowerBoundAssert)
                        soft.proxy((Class<LongAssert>) (Class<?>) LowerBoundAssert.class, Long.class, bound);
        assertion.whyNot = whyNot;
        assertion.soft = soft;
        return assertion.usingDefaultComparator();
    }

    /** Here the default is the one that refuses. */
    @Override
    public LongAssert usingDefaultComparator() {
        Comparator<Object> onlyIfDecided = (first, second) -> {
            if (actual.equals(first) && isBelowBound(second)) {
                return 1;
            }
            throw refusal();
        };
        return super.usingComparator(onlyIfDecided, "a lower bound");
    }

    private boolean isBelowBound(Object value) {
        return value instanceof Long number && number < actual;
    }

    /** A soft proxy collects only an AssertionError, so that one is thrown from here. */
    private GpuProfilingException refusal() {
        if (soft != null) {
            throw new AssertionError(whyNot);
        }
        return new GpuProfilingException(whyNot);
    }

    private LongAssert passIf(boolean decided) {
        if (!decided) {
            throw refusal();
        }
        return myself;
    }

    /** For the methods whose failures a soft proxy does not catch. What follows them in a soft chain adds no pass. */
    private void refuseOrCollect() {
        if (soft == null) {
            throw refusal();
        }
        soft.collectAssertionError(new AssertionError(whyNot));
    }

    // Lower limits that the comparator cannot decide: it is not asked, or sees a tie.

    @Override
    public LongAssert isGreaterThanOrEqualTo(long other) {
        return passIf(actual >= other);
    }

    @Override
    public LongAssert isGreaterThanOrEqualTo(Long other) {
        return passIf(actual >= other);
    }

    @Override
    public LongAssert isNotEqualByComparingTo(Long other) {
        return passIf(actual > other);
    }

    @Override
    public LongAssert isNotNegative() {
        return passIf(actual >= 0);
    }

    @Override
    public LongAssert isNotIn(Object... values) {
        return passIf(Arrays.stream(values).allMatch(this::isBelowBound));
    }

    @Override
    public LongAssert isNotIn(Iterable<?> values) {
        values.forEach(value -> passIf(isBelowBound(value)));
        return myself;
    }

    @Override
    public LongAssert isNotCloseTo(long expected, Offset<Long> offset) {
        return passIf(offset.strict ? actual - offset.value >= expected : actual - offset.value > expected);
    }

    @Override
    public LongAssert isNotCloseTo(long expected, Percentage percentage) {
        return passIf(actual > expected + Math.abs(expected * percentage.value / 100));
    }

    @Override
    public LongAssert isNotCloseTo(Long expected, Offset<Long> offset) {
        return passIf(offset.strict ? actual - offset.value >= expected : actual - offset.value > expected);
    }

    @Override
    public LongAssert isNotCloseTo(Long expected, Percentage percentage) {
        return passIf(actual > expected + Math.abs(expected * percentage.value / 100));
    }

    // These need the exact value.

    @Override
    public LongAssert isZero() {
        return isEqualTo(0L);
    }

    @Override
    public LongAssert isOne() {
        return isEqualTo(1L);
    }

    @Override
    public LongAssert isCloseTo(long expected, Offset<Long> offset) {
        throw refusal();
    }

    @Override
    public LongAssert isCloseTo(long expected, Percentage percentage) {
        throw refusal();
    }

    @Override
    public LongAssert isCloseTo(Long expected, Offset<Long> offset) {
        throw refusal();
    }

    @Override
    public LongAssert isCloseTo(Long expected, Percentage percentage) {
        throw refusal();
    }

    @Override
    public LongAssert isEven() {
        throw refusal();
    }

    @Override
    public LongAssert isOdd() {
        throw refusal();
    }

    @Override
    public LongAssert isSameAs(Object expected) {
        throw refusal();
    }

    @Override
    public LongAssert isNotSameAs(Object other) {
        throw refusal();
    }

    @Override
    public LongAssert hasSameHashCodeAs(Object other) {
        throw refusal();
    }

    @Override
    public LongAssert doesNotHaveSameHashCodeAs(Object other) {
        throw refusal();
    }

    @Override
    public LongAssert hasToString(String expected) {
        throw refusal();
    }

    @Override
    public LongAssert doesNotHaveToString(String other) {
        throw refusal();
    }

    @Override
    public LongAssert isEqualByComparingTo(Long other) {
        throw refusal();
    }

    @Override
    @Deprecated
    public LongAssert isEqualToIgnoringNullFields(Object other) {
        throw refusal();
    }

    @Override
    @Deprecated
    public LongAssert isEqualToComparingOnlyGivenFields(Object other, String... fields) {
        throw refusal();
    }

    @Override
    @Deprecated
    public LongAssert isEqualToIgnoringGivenFields(Object other, String... fields) {
        throw refusal();
    }

    @Override
    @Deprecated
    public LongAssert isEqualToComparingFieldByField(Object other) {
        throw refusal();
    }

    @Override
    @Deprecated
    public LongAssert isEqualToComparingFieldByFieldRecursively(Object other) {
        throw refusal();
    }

    @Override
    public LongAssert hasFieldOrPropertyWithValue(String name, Object value) {
        throw refusal();
    }

    // These would hand the bound to code that takes it for the total.

    @Override
    public LongAssert is(Condition<? super Long> condition) {
        throw refusal();
    }

    @Override
    public LongAssert isNot(Condition<? super Long> condition) {
        throw refusal();
    }

    @Override
    public LongAssert has(Condition<? super Long> condition) {
        throw refusal();
    }

    @Override
    public LongAssert doesNotHave(Condition<? super Long> condition) {
        throw refusal();
    }

    @Override
    public LongAssert satisfies(Condition<? super Long> condition) {
        throw refusal();
    }

    @Override
    public LongAssert matches(Predicate<? super Long> predicate) {
        throw refusal();
    }

    @Override
    public LongAssert matches(Predicate<? super Long> predicate, String description) {
        throw refusal();
    }

    @Override
    public LongAssert doesNotMatch(Predicate<? super Long> predicate) {
        throw refusal();
    }

    @Override
    public LongAssert doesNotMatch(Predicate<? super Long> predicate, String description) {
        throw refusal();
    }

    @Override
    protected LongAssert satisfiesForProxy(Consumer<? super Long>[] requirements) {
        throw refusal();
    }

    @Override
    protected LongAssert satisfiesAnyOfForProxy(Consumer<? super Long>[] requirements) {
        throw refusal();
    }

    @Override
    public <T> LongAssert isInstanceOfSatisfying(Class<T> type, Consumer<T> requirements) {
        throw refusal();
    }

    @Override
    public <T> LongAssert returns(T expected, Function<Long, T> from) {
        throw refusal();
    }

    @Override
    public <T> LongAssert doesNotReturn(T expected, Function<Long, T> from) {
        throw refusal();
    }

    @Override
    public Long actual() {
        refuseOrCollect();
        return actual;
    }

    @Override
    public LongAssert usingComparator(Comparator<? super Long> comparator, String description) {
        refuseOrCollect();
        return myself;
    }

    @Override
    public AbstractStringAssert<?> asString() {
        refuseOrCollect();
        return super.asString();
    }

    @Override
    public <A extends AbstractAssert<?, ?>> A asInstanceOf(InstanceOfAssertFactory<?, A> factory) {
        refuseOrCollect();
        return super.asInstanceOf(factory);
    }

    @Override
    public AbstractListAssert<?, List<?>, Object, ObjectAssert<Object>> extracting(String... fields) {
        refuseOrCollect();
        return super.extracting(fields);
    }

    @Override
    public AbstractObjectAssert<?, ?> extracting(String field) {
        refuseOrCollect();
        return super.extracting(field);
    }

    @Override
    public <A extends AbstractAssert<?, ?>> A extracting(String field, InstanceOfAssertFactory<?, A> factory) {
        refuseOrCollect();
        return super.extracting(field, factory);
    }

    @Override
    public <T> AbstractObjectAssert<?, T> extracting(Function<? super Long, T> extractor) {
        refuseOrCollect();
        return super.extracting(extractor);
    }

    @Override
    public <T, A extends AbstractAssert<?, ?>> A extracting(
            Function<? super Long, T> extractor, InstanceOfAssertFactory<?, A> factory) {
        refuseOrCollect();
        return super.extracting(extractor, factory);
    }

    @Override
    protected AbstractListAssert<?, List<?>, Object, ObjectAssert<Object>> extractingForProxy(
            Function<? super Long, ?>[] extractors) {
        refuseOrCollect();
        return super.extractingForProxy(extractors);
    }

    @Override
    public RecursiveComparisonAssert<?> usingRecursiveComparison(RecursiveComparisonConfiguration configuration) {
        refuseOrCollect();
        return super.usingRecursiveComparison(configuration);
    }

    @Override
    public RecursiveAssertionAssert usingRecursiveAssertion() {
        refuseOrCollect();
        return super.usingRecursiveAssertion();
    }

    @Override
    public RecursiveAssertionAssert usingRecursiveAssertion(RecursiveAssertionConfiguration configuration) {
        refuseOrCollect();
        return super.usingRecursiveAssertion(configuration);
    }
}
