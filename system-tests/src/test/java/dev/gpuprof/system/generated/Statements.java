package dev.gpuprof.system.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Makes statements that change the variables in scope. Every loop ends within a few dozen rounds. */
final class Statements {
    private static final Type INT = new Type(Scalar.INT, 1);

    /** Statements that the declarations have made possible, as forms. */
    final List<String> extraForms = new ArrayList<>();

    private final Dice dice;
    private final Expressions expressions;
    private int names;

    Statements(Dice dice, Expressions expressions) {
        this.dice = dice;
        this.expressions = expressions;
    }

    String block(int count, int nesting) {
        return Expressions.repeat(count, "", () -> statement(nesting));
    }

    private String statement(int nesting) {
        return switch (dice.below(nesting > 0 ? 21 : 11)) {
            case 0, 1 -> storeToComponents(writable(each -> each.type().isVector()));
            case 2 -> changeThroughCopy(writable(each -> each.length() > 1));
            case 3 -> update(writable(each -> true));
            case 4 -> writeThroughPointer(writable(Variable::isArray));
            case 5, 6 -> extraForms.isEmpty() ? assignment() : line(dice.pick(extraForms), INT);
            case 11, 12 -> "if (" + expressions.of(Type.BOOL, 2) + ") " + braced(nesting);
            case 13 -> "if (" + expressions.of(Type.BOOL, 2) + ") " + braced(nesting) + "else " + braced(nesting);
            case 14, 15, 16 -> selection(nesting);
            case 17 -> loop(nesting);
            case 18 -> sum();
            case 19 -> arrayLoop(writable(each -> each.length() > 1));
            case 20 -> walk(writable(Variable::isArray));
            default -> assignment();
        };
    }

    private String braced(int nesting) {
        return braces(block(dice.between(1, 2), nesting - 1));
    }

    private static String braces(String statements) {
        return "{\n" + statements.indent(2) + "}\n";
    }

    private String line(String form, Type type) {
        return expressions.fill(form, type, dice.between(1, 2)) + "\n";
    }

    /** Any writable variable, if none is of the preferred kind. */
    private Variable writable(Predicate<Variable> preferred) {
        List<Variable> all =
                expressions.variables.stream().filter(Variable::isWritable).toList();
        List<Variable> best = all.stream().filter(preferred).toList();
        return dice.pick(best.isEmpty() ? all : best);
    }

    private String assignment() {
        Variable target = writable(each -> true);
        return expressions.element(target) + " = " + expressions.of(target.type(), dice.between(1, 3)) + ";\n";
    }

    private String update(Variable target) {
        Scalar scalar = target.type().scalar();
        boolean wraps = !scalar.isSigned() && scalar != Scalar.BOOL;
        String operator = scalar.isReal() ? "`+ - *`" : wraps ? "`+ - ^ |`" : "`^ | &`";
        return line(expressions.element(target) + " " + operator + "= $T;", target.type());
    }

    private String storeToComponents(Variable target) {
        return storeToComponents(expressions.element(target), target.type());
    }

    private String storeToComponents(String place, Type type) {
        if (!type.isVector()) {
            return line(place + " = $T;", type);
        }
        if (type.lanes() != 3 && dice.percent(15)) {
            return line(place + ".`lo hi even odd` = $T;", type.withLanes(type.lanes() / 2));
        }
        List<Integer> free =
                new ArrayList<>(IntStream.range(0, type.lanes()).boxed().toList());
        int count = dice.percent(50) ? 1 : dice.between(1, Math.min(4, type.lanes()));
        Supplier<String> lane = () -> free.remove(dice.below(free.size())).toString();
        return dice.percent(50)
                ? line(place + ".s" + Expressions.repeat(count, "", lane) + " = $T;", type.withLanes(count))
                : Expressions.repeat(count, "", () -> line(place + ".s" + lane.get() + " = $S;", type));
    }

    /** Between the load and the store, the same element may be written under another index. */
    private String changeThroughCopy(Variable target) {
        String copy = "t" + names++;
        String place = expressions.element(target);
        return braces(target.type() + " " + copy + " = " + place + ";\n"
                + storeToComponents(target)
                + (target.type().isVector() ? storeToComponents(copy, target.type()) : "")
                + (dice.percent(70) ? place : expressions.element(target)) + " = " + copy + ";\n");
    }

    private String writeThroughPointer(Variable target) {
        Type type = target.type();
        String place = expressions.element(target);
        if (target.isArray() && target.length() == 4 && !type.isVector() && !type.equals(Type.BOOL)) {
            int lanes = dice.between(2, 4);
            String start = "&" + target.at(dice.between(0, 4 - lanes));
            return line("vstore" + lanes + "($T, 0, " + start + ");", type.withLanes(lanes));
        }
        if (type.scalar().isReal()) {
            // PoCL 3.1 drops the sign of fract(-0.0), which adding zero hides.
            String result = "t" + names++;
            return braces(line("#T " + result + " = `fract modf`($T, &" + place + ") + (#T)0;", type)
                    + expressions.element(writable(each -> each.type().equals(type))) + " += " + result + ";\n");
        }
        if (!target.isPrivate() && type.bytes() == 4 && type.scalar().bytes == 4) {
            return line("atomic_`min max and or xor xchg`(&" + place + ", $T);", type);
        }
        return update(target);
    }

    /** Chooses, compares and subtracts pointers. */
    private String walk(Variable target) {
        if (!target.isArray() || target.type().equals(Type.BOOL)) {
            return update(target);
        }
        String space = target.isPrivate() ? "" : target.path().startsWith("out") ? "global " : "local ";
        String form = """
                %s#T *first = &%s, *p = $B ? &%s : first, *end = &%s + 1;
                `while if` (p `< !=` end) { *p = %s; p++; }
                """;
        String value = dice.oneOf("$T", "*first", "(#T)((#S)(p - first))");
        String last = expressions.element(target);
        String filled = form.formatted(space, target.at(0), last, target.at(target.length() - 1), value);
        return braces(expressions.fill(filled, target.type(), 1));
    }

    private String selection(int nesting) {
        int mask = dice.oneOf(1, 3, 3, 7, 7, 15, 6, 31);
        String selector = dice.oneOf("$N & " + mask, "$N & " + mask, "($N >> `1 2 4`) & " + mask, "$N % " + (mask + 1));
        int offset = dice.percent(20) ? dice.between(-4, 4) : 0;
        // A switch that only picks constants tempts the optimiser to make a table of them.
        Variable target = writable(each -> !each.type().isVector());
        String place = expressions.element(target);
        boolean picksConstants = dice.percent(35) && !target.type().equals(Type.BOOL);
        Supplier<String> action = () ->
                picksConstants ? line(place + " = $kT;", target.type()) : block(1, dice.percent(80) ? 0 : nesting - 1);
        StringBuilder cases = new StringBuilder();
        for (int value = selector.contains("%") ? -2 : 0; value <= mask; value++) {
            if (dice.percent(Math.min(75, 400 / (mask + 1)))) {
                cases.append("case " + (value + offset) + ":\n");
                cases.append(dice.percent(20) ? "" : (action.get() + (dice.percent(85) ? "break;" : "")).indent(2));
            }
        }
        cases.append("default:\n").append((dice.percent(60) ? action.get() : "break;").indent(2));
        return expressions.fill("switch ((int)(" + selector + ") + " + offset + ") ", INT, 1)
                + braces(cases.toString());
    }

    private String loop(int nesting) {
        String i = "i" + names++;
        Type type = INT.of(dice.oneOf(Scalar.INT, Scalar.INT, Scalar.UINT, Scalar.UCHAR, Scalar.SHORT, Scalar.LONG));
        String head = dice.oneOf(
                "for (#T @ = 0; @ < `2 3 5`; @++) ",
                "for (#T @ = 0, @n = $T & 7; @ < @n; @ += `1 1 2 3`) ",
                "for (#T @ = $T & 7; @ > 0; @--) ",
                "for (#T @ = $T & 63; @ != 0; @ `>>=1 /=3 &=@-1`) ");
        String filled = expressions.fill(head.replace("@", i), type, 1);
        Variable counter = new Variable(i, type, 1, false);
        expressions.variables.add(counter);
        String exit = dice.percent(40) ? line("if ($B) `break continue`;", INT) : "";
        String body = block(1, nesting - 1) + exit + block(dice.below(2), 0);
        expressions.variables.remove(counter);
        return filled + braces(body);
    }

    /** The optimiser replaces such a loop by a polynomial, which it works out in a few more bits than the sum has. */
    private String sum() {
        Variable target = writable(each -> !each.type().scalar().isReal());
        String form = """
                #U sum = $iU;
                for (#U i = `0 0 1`, n = $U `&15 %23 &31`; i `< < <=` n; i++) sum += `i i i*i 3*i+1 i*i*i n n-i`;
                """;
        String result = target.type().scalar().isReal() ? "(#S)sum" : "(#S)(sum % 127)";
        String store = expressions.element(target) + " = (#T)(" + result + ");";
        return braces(expressions.fill(form, INT.of(dice.pick(Scalar.INTEGERS)), 0) + line(store, target.type()));
    }

    /** The optimiser may replace these by a fill or a copy of bytes. */
    private String arrayLoop(Variable target) {
        String i = "i" + names++;
        Variable source = writable(each -> each.type().equals(target.type()) && each.length() >= target.length());
        String value = dice.oneOf("(#T)0", source.at(i), source.at(target.length() - 1 + " - " + i), "$T");
        String count = dice.oneOf("" + target.length(), "($ij & " + (target.length() - 1) + ")");
        return line(
                "for (int @ = 0; @ < %s; @++) %s = %s;"
                        .formatted(count, target.at(i), value)
                        .replace("@", i),
                target.type());
    }
}
