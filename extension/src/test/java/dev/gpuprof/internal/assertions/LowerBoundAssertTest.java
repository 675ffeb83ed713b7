package dev.gpuprof.internal.assertions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.data.Offset.offset;
import static org.assertj.core.data.Offset.strictOffset;
import static org.assertj.core.data.Percentage.withPercentage;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.assertj.GpuSoftAssertions;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.Condition;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.assertj.core.api.LongAssert;
import org.assertj.core.api.ThrowingConsumer;
import org.assertj.core.api.recursive.assertion.RecursiveAssertionConfiguration;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.assertj.core.description.TextDescription;
import org.assertj.core.presentation.StandardRepresentation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The witness is AssertJ itself: what passes on a bound must pass on each total that the bound allows. */
class LowerBoundAssertTest {
    private static final long LIMIT = 120;
    private static final String WHY = "Not measured: only a part was seen.";
    // The last would make every later failure in this JVM print all threads.
    private static final Set<String> NOT_ABOUT_THE_VALUE =
            Set.of("descriptionText", "getWritableAssertionInfo", "hashCode", "withThreadDumpOnError");

    // One for all, since each new one builds its proxies' classes again.
    private final GpuSoftAssertions softly = new GpuSoftAssertions();

    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "100, false", "100, true"})
    void noMethodPassesUnlessEveryLargerTotalWould(long bound, boolean soft) throws IllegalAccessException {
        Set<String> unsound = new TreeSet<>();
        Set<String> passing = new TreeSet<>();
        for (Method method : LongAssert.class.getMethods()) {
            if (Modifier.isStatic(method.getModifiers())
                    || method.isBridge()
                    || method.getDeclaringClass() == Object.class
                    || NOT_ABOUT_THE_VALUE.contains(method.getName())) {
                continue;
            }
            for (Object[] arguments : argumentsFor(method, bound)) {
                LongAssert partial = LowerBoundAssert.of(bound, WHY, soft ? softly : null);
                int failures = softly.assertionErrorsCollected().size();
                Object result = outcome(method, partial, arguments);
                if (result instanceof Throwable
                        || softly.assertionErrorsCollected().size() > failures) {
                    continue;
                }
                passing.add(method.getName());
                if (result != partial || passesAnUpperLimit(partial) || failsOnSomeTotal(method, arguments, bound)) {
                    unsound.add(method.toString());
                }
            }
        }

        assertThat(unsound).isEmpty();
        assertThat(passing).contains("isGreaterThan", "isGreaterThanOrEqualTo", "isNotEqualTo", "as");
    }

    private boolean passesAnUpperLimit(LongAssert partial) {
        int failures = softly.assertionErrorsCollected().size();
        try {
            partial.isLessThan(LIMIT);
            return softly.assertionErrorsCollected().size() == failures;
        } catch (GpuProfilingException e) {
            return false;
        }
    }

    private static boolean failsOnSomeTotal(Method method, Object[] arguments, long bound)
            throws IllegalAccessException {
        for (long total : new long[] {bound, bound + 1, LIMIT, 1L << 40}) {
            if (outcome(method, new LongAssert(total), arguments) instanceof Throwable) {
                return true;
            }
        }
        return false;
    }

    private static Object outcome(Method method, LongAssert assertion, Object[] arguments)
            throws IllegalAccessException {
        try {
            return method.invoke(assertion, arguments);
        } catch (InvocationTargetException e) {
            return e.getCause();
        }
    }

    private static List<Object[]> argumentsFor(Method method, long bound) {
        List<List<Object>> all = List.of(List.of());
        for (Class<?> type : method.getParameterTypes()) {
            List<List<Object>> longer = new ArrayList<>();
            for (List<Object> start : all) {
                samples(type, bound)
                        .forEach(next -> longer.add(
                                Stream.concat(start.stream(), Stream.of(next)).toList()));
            }
            all = longer;
        }
        return all.stream().map(List::toArray).toList();
    }

    private static List<Object> samples(Class<?> type, long bound) {
        if (type.isArray()) {
            List<Object> arrays = new ArrayList<>(List.of(Array.newInstance(type.getComponentType(), 0)));
            for (Object element : samples(type.getComponentType(), bound)) {
                arrays.add(Array.newInstance(type.getComponentType(), 1));
                Array.set(arrays.get(arrays.size() - 1), 0, element);
            }
            return arrays;
        }
        List<Object> numbers = List.of(bound - 10, bound, LIMIT);
        if (type == long.class || type.isAssignableFrom(Long.class)) {
            return numbers;
        }
        Predicate<Long> isSmall = total -> total < LIMIT;
        ThrowingConsumer<Long> requireSmall = total -> assertThat(total).isLessThan(LIMIT);
        List<Object> fitting = Stream.<Object>of(
                        String.valueOf(bound),
                        String.valueOf(LIMIT),
                        "value",
                        Long.class,
                        String.class,
                        List.of(bound),
                        List.of(LIMIT),
                        offset(5L),
                        withPercentage(5),
                        isSmall,
                        isSmall.negate(),
                        new Condition<>(isSmall, "small"),
                        new Condition<>(isSmall.negate(), "large"),
                        requireSmall,
                        Function.identity(),
                        Comparator.naturalOrder(),
                        Comparator.reverseOrder(),
                        (BiPredicate<Long, Long>) Long::equals,
                        (Supplier<String>) () -> "text",
                        new TextDescription("text"),
                        new StandardRepresentation(),
                        InstanceOfAssertFactories.LONG,
                        new RecursiveComparisonConfiguration(),
                        RecursiveAssertionConfiguration.builder().build())
                .filter(type::isInstance)
                .toList();
        assertThat(fitting).as("samples of %s", type).isNotEmpty();
        return fitting;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void lowerLimitsThatTheBoundDecidesPass(boolean soft) {
        LowerBoundAssert.of(100, WHY, soft ? softly : null)
                .isGreaterThan(99)
                .isGreaterThan(Long.valueOf(99))
                .isGreaterThanOrEqualTo(100)
                .isGreaterThanOrEqualTo(Long.valueOf(100))
                .isPositive()
                .isNotZero()
                .isNotEqualTo(99)
                .isNotEqualByComparingTo(99L)
                .isNotIn(0L, 99L)
                .isNotIn(List.of(0L, 99L))
                .isNotCloseTo(90, offset(9L))
                .isNotCloseTo(90, strictOffset(10L))
                .isNotCloseTo(80, withPercentage(24))
                .usingDefaultComparator()
                .isGreaterThan(0);
        LowerBoundAssert.of(0, WHY, soft ? softly : null).isNotNegative();

        assertThat(softly.assertionErrorsCollected()).isEmpty();
    }

    @Test
    void aRefusalSaysWhyAndIsCollected() {
        List<Consumer<LongAssert>> undecided = List.of(
                it -> it.isLessThan(LIMIT),
                it -> it.isGreaterThan(100),
                it -> it.isNotCloseTo(90, offset(10L)),
                it -> it.isEqualTo("100"),
                it -> it.satisfies(total -> {}),
                it -> it.extracting(total -> total).isEqualTo(100L),
                it -> it.asString().isEqualTo("100"),
                it -> it.usingRecursiveComparison().isEqualTo(100L),
                it -> it.usingComparator(Comparator.naturalOrder()),
                LongAssert::actual);

        for (Consumer<LongAssert> each : undecided) {
            assertThatThrownBy(() -> each.accept(LowerBoundAssert.of(100, WHY, null)))
                    .isInstanceOf(GpuProfilingException.class)
                    .hasMessage(WHY);
            int before = softly.assertionErrorsCollected().size();
            each.accept(LowerBoundAssert.of(100, WHY, softly));
            assertThat(softly.assertionErrorsCollected()).hasSizeGreaterThan(before);
        }
        assertThat(softly.assertionErrorsCollected())
                .allSatisfy(error -> assertThat(error).hasMessageContaining(WHY));
    }

    @Test
    void anUpperLimitThatTheBoundExceedsIsAnOrdinaryFailure() {
        assertThatThrownBy(() -> LowerBoundAssert.of(100, WHY, null).isLessThan(50))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("100L", "50L", "a lower bound");
    }
}
