package dev.gpuprof.internal.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers for people, the same in every locale. */
public final class Units {
    private static final Pattern SPAN = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)\\s*(ms|s|m|h)?");

    private Units() {}

    public static String time(Duration duration) {
        return time((double) duration.toNanos());
    }

    public static String time(double nanos) {
        if (nanos < 1e3) {
            return number(nanos) + " ns";
        }
        if (nanos < 1e6) {
            return number(nanos / 1e3) + " us";
        }
        return nanos < 1e9 ? number(nanos / 1e6) + " ms" : number(nanos / 1e9) + " s";
    }

    /** Four significant digits, but never fewer than the whole part has. */
    public static String number(double value) {
        if (!Double.isFinite(value)) {
            return String.valueOf(value);
        }
        BigDecimal exact = BigDecimal.valueOf(value);
        return plain(
                Math.abs(value) >= 1000 ? exact.setScale(0, RoundingMode.HALF_UP) : exact.round(new MathContext(4)));
    }

    public static String plain(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }

    /** A ratio as a change: 1.05 gives +5.0%. */
    public static String change(double ratio) {
        return String.format(Locale.ROOT, "%+.1f%%", (ratio - 1) * 100);
    }

    public static String count(long count, String singular, String plural) {
        return count + " " + (count == 1 ? singular : plural);
    }

    /** Reads 500ms, 30s, 2m or 1h; a bare number is seconds. Empty if it is none of these, or zero. */
    public static Optional<Duration> parseDuration(String text) {
        Matcher span = SPAN.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!span.matches()) {
            return Optional.empty();
        }
        double millis = Double.parseDouble(span.group(1))
                * switch (Objects.requireNonNullElse(span.group(2), "s")) {
                    case "ms" -> 1;
                    case "s" -> 1e3;
                    case "m" -> 60e3;
                    default -> 3600e3;
                };
        return millis < 1 ? Optional.empty() : Optional.of(Duration.ofMillis((long) millis));
    }

    /** Keeps a user's text on one line, and away from the terminal's control sequences. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder();
        text.chars().forEach(c -> safe.append(Character.isISOControl(c) ? ' ' : (char) c));
        return safe.toString();
    }
}
