package dev.gpuprof.system.generated;

import java.util.ArrayList;
import java.util.List;

/**
 * The forms of expressions. Each has one result that OpenCL 1.2 prescribes, whatever its operands are. So signed
 * numbers wrap by way of unsigned ones, floats are not divided, and nothing looks at the bits of a computed NaN.
 *
 * <p>In a form, {@code `a b c`} is one of these words, {@code #X} is the name of type X, and {@code $X} is an
 * expression of that type. {@code $kX} is a constant and {@code $iX} an input. {@code $1X} and {@code $2X} are
 * operands that stay the same throughout the form. {@link Expressions#typeFor} explains the letters.
 */
final class Forms {
    // PoCL 3.1 takes abs(INT_MIN) for a positive int, so abs gets odd numbers. It also makes nonsense of what uses
    // convert_uchar_sat_rte(-4.3e9f), so the floats that are saturated depend on an input.
    private static final List<String> INTEGER = lines("""
            as_#T((#U)($P `+ - *` $P))
            as_#T((#U)($P `+ - *` $kU))
            as_#T((#U)($P << $U))
            as_#T((#U)($P << `1 2 3 5 7`))
            as_#T((#U)(-$P))
            $T `& | ^` $T
            $T `& | ^` $kT
            $T & (#T)`1 3 7 15 31 6 12 127`
            $T >> $T
            $T >> `1 2 4 7`
            as_#T((#U)(~$P))
            $T `/ %` (#T)(($T & (#T)63) + (#T)1)
            $T `/ %` (#T)`2 3 4 7 10 16`
            ($T & (#T)`1 3 7`) `+ *` ($T & (#T)`3 7 15`)
            `min max add_sat sub_sat hadd rhadd mul_hi rotate`($T, $T)
            `mad_sat mad_hi bitselect`($T, $T, $T)
            clamp($T, min($1T, $2T), max($1T, $2T))
            `clz popcount`($T)
            as_#T(abs((#I)($I | (#I)1)))
            as_#T(abs_diff($T, $T))
            select($T, $T, `$I $U`)
            $B ? $T : $T
            $B ? $kT : $kT
            $1T `< >` $2T ? $1T : $2T
            as_#T(convert_#U($N))
            convert_#T_sat($N)
            convert_#T_sat`_rte _rtz _rtp _rtn _rtz`($F + (#F)(in->ints[0] == 12345))
            convert_#T_sat($F + (#F)(in->ints[0] == 12345))
            convert_#T`_rte _rtz _rtp _rtn`(fmin(fmax($F, (#F)0), (#F)126))
            """);

    private static final List<String> SIGNED = lines("""
            ($T % (#T)11) `+ - *` ($T % (#T)11)
            ($T & (#T)`1 3 7 15`) - (#T)`1 2 4 8`
            $T `/ %` (#T)`-2 -3 -8`
            as_#T((#U)($P << (8 * sizeof(#S) - `1 2 3 5`))) >> (8 * sizeof(#S) - `1 2 3 5`)
            """);

    private static final List<String> SCALAR_INTEGER = lines("""
            $B
            $B `+ * & | ^` $B
            $B + $B + $B
            $B * $T
            as_#T((#U)(-$B))
            as_#T((#U)($B - $B))
            as_#T((#U)(($1A > $2A) - ($1A < $2A)))
            as_#T((#U)$N)
            as_#T((#U)$N)
            $B << `1 2 6` | $B
            (#T)fmin(fmax($F, (#F)0), (#F)126)
            $1U != 0 ? as_#T((#U)($U `/ %` $1U)) : $T
            """);

    private static final List<String> VECTOR_INTEGER = lines("""
            as_#T($M)
            as_#T($M) & $T
            as_#T(-$M)
            `min max`($T, $S)
            clamp($T, min($1S, $2S), max($1S, $2S))
            $T `& | ^` $S
            """);

    private static final List<String> FOUR_BYTES = lines("""
            mul24($T % (#T)30000, $T % (#T)30000)
            mad24($T % (#T)30000, $T % (#T)30000, $T % (#T)30000)
            """);

    private static final List<String> AS_WIDE_AS_A_REAL = lines("""
            as_#T($iR)
            as_#T(bitselect($iR, $iR, $iR))
            """);

    private static final List<String> WIDE = lines("""
            as_#T(upsample($H, $H))
            convert_#T($H)
            as_#T((#U)(($1U & (#U)255) << 8 | ($1U >> 8 & (#U)255)))
            """);

    // Adding zero hides which of two zeros a function has chosen. It also hides a known fault of the simulator, whose
    // optimiser makes -0.0 < x ? -0.0 : x give -0.0 for x = 0.0.
    private static final List<String> REAL = lines("""
            $T `+ - *` $T
            $T `+ - *` $T
            $T `+ - *` $kT
            -$T
            `fabs floor ceil trunc rint round sign logb`($T)
            `fmin fmax maxmag minmag`($T, $T) + (#T)0
            `fmin fmax`($T, $S) + (#T)0
            `min max`(convert_#T($N), `convert_#T($N) $kS`) + (#T)0
            clamp(convert_#T($N), (#S)`-5 1`, (#S)`2 300`)
            `fdim nextafter step`($T, $T)
            step($S, $T)
            copysign($T, $iT)
            fma($T, $T, $T)
            ldexp($T, `$J $j` % 40)
            select($T, $T, `$I $U`)
            $B ? $T : $T
            $B ? (#T)`1 -1 2` : (#T)0
            $B ? (#T)0 : (#T)`1 -1`
            ($1T `< >` $2T ? $1T : $2T) + (#T)0
            convert_#T($A)
            convert_#T`_rte _rtz _rtp _rtn`($A)
            as_#T($U & ~((#U)1 << (8 * sizeof(#S) - 2)))
            """);

    // PoCL 3.1 gets fmod of some vectors wrong: -0.22 for -378.50 and -80.56, where the remainder is -56.24.
    private static final List<String> SCALAR_REAL = lines("""
            fmod($T, $T)
            (#T)$B
            (#T)!$B
            (#T)(-$B)
            (#T)($B `+ - ^` $B)
            $B * $T
            (#T)$A
            (#T)$N
            (#T)(($j & `1 3 7`) - `0 1 4`)
            """);

    private static final List<String> DOUBLE = lines("""
            $T / $T
            sqrt($T)
            """);

    private static final List<String> VECTOR = lines("""
            $M ? $T : $T
            select($T, $T, $M)
            convert_#T($M)
            (#T)($S)
            """);

    private static final List<String> SHUFFLES = lines("""
            shuffle($T, $U)
            shuffle2($T, $T, $U)
            """);

    private static final List<String> CONDITION = lines("""
            $A `< <= > >= == !=` $A
            $A `< <= > >= == !=` $A
            $A `< <= > >= == !=` $kA
            $A `< > == !=` 0
            ($N & `1 2 3 4 8 128`) `== !=` 0
            ($N & `3 7`) `== != < >` `1 2 3`
            ($1N & 3) == `0 1` || ($1N & 3) == `2 3`
            ($1N & 7) == `0 1` || ($1N & 7) == `3 4` || ($1N & 7) == `5 6 7`
            ($1N & 15) != `0 2` && ($1N & 15) != `5 7` && ($1N & 15) != `9 12 15`
            $1N == `0 1` || $1N == `3 4` || $1N == `6 9`
            $1A >= `0 1 2` && $1A < `3 8 100`
            $B `&& || & | ^ == != < >=` $B
            $B `&& || & | ^ == != < >=` $B
            !$B
            $B ? $B : $B
            (bool)$A
            `any all`($V)
            `isnan isinf isfinite isnormal`($F)
            `isless isgreaterequal isnotequal islessgreater isordered isunordered`($F, $F)
            signbit($iF)
            """);

    private static final List<String> MASK = lines("""
            $C `< <= > >= == !=` $C
            $C `< <= > >= == !=` $C
            $C `< > ==` $kC
            convert_#I($A `< >= ==` $A)
            $M `& | ^ && || == !=` $M
            `! ~`$M
            convert_#I(`isnan isinf isfinite isnormal`($F))
            convert_#I(`isless isequal islessgreater isunordered`($F, $F))
            """);

    private Forms() {}

    private static List<String> lines(String text) {
        return text.lines().toList();
    }

    /** For vectors whose lanes are 0 or -1. */
    static List<String> ofMasks() {
        return MASK;
    }

    static List<String> of(Type type) {
        Scalar scalar = type.scalar();
        if (scalar == Scalar.BOOL) {
            return CONDITION;
        }
        List<String> forms = new ArrayList<>();
        if (scalar.isReal()) {
            forms.addAll(REAL);
            addIf(!type.isVector(), forms, SCALAR_REAL);
            addIf(scalar == Scalar.DOUBLE, forms, DOUBLE);
        } else {
            forms.addAll(INTEGER);
            forms.addAll(type.isVector() ? VECTOR_INTEGER : SCALAR_INTEGER);
            addIf(scalar.isSigned(), forms, SIGNED);
            addIf(scalar.bytes > 1, forms, WIDE);
            addIf(scalar.bytes == 4, forms, FOUR_BYTES);
            addIf(scalar.bytes >= 4, forms, AS_WIDE_AS_A_REAL);
        }
        addIf(type.isVector(), forms, VECTOR);
        addIf(type.isVector() && type.lanes() != 3, forms, SHUFFLES);
        return forms;
    }

    private static void addIf(boolean applies, List<String> forms, List<String> more) {
        if (applies) {
            forms.addAll(more);
        }
    }
}
