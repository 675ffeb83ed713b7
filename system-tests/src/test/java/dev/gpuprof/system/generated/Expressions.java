package dev.gpuprof.system.generated;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes expressions without side effects from {@link Forms}, over the variables that are in scope. */
final class Expressions {
    private static final Pattern CHOICE = Pattern.compile("`([^`]*)`");
    private static final Pattern HOLE = Pattern.compile("(#|\\$[ki12]?)([A-Zj])");

    /** A function without side effects, which takes the inputs before these parameters. */
    record Helper(String name, Type result, List<Type> parameters) {}

    final List<Variable> variables = new ArrayList<>();
    final List<Helper> helpers = new ArrayList<>();

    private final Dice dice;
    // A kernel keeps mostly to a few types, so that its statements feed one another.
    private final List<Scalar> usualScalars;
    private final List<Integer> usualLanes;

    Expressions(Dice dice) {
        this.dice = dice;
        usualScalars = List.of(
                dice.oneOf(Scalar.INT, Scalar.UINT),
                dice.pick(Scalar.INTEGERS),
                dice.oneOf(Scalar.FLOAT, dice.pick(Scalar.NUMBERS)));
        usualLanes = dice.percent(40) ? List.of(1) : List.of(1, dice.oneOf(2, 3, 4, 4, 8));
    }

    Type anyType() {
        return new Type(anyOf(Scalar.NUMBERS), dice.pick(usualLanes));
    }

    private Scalar anyOf(List<Scalar> allowed) {
        List<Scalar> usual = usualScalars.stream().filter(allowed::contains).toList();
        return dice.pick(usual.isEmpty() || dice.percent(10) ? allowed : usual);
    }

    /** It has exactly this type, except that a condition may be an int. */
    String of(Type type, int depth) {
        if (depth <= 0 || dice.percent(10)) {
            return leaf(type);
        }
        List<Helper> callable =
                helpers.stream().filter(each -> each.result.equals(type)).toList();
        if (!callable.isEmpty() && dice.percent(25)) {
            return call(dice.pick(callable), depth - 1);
        }
        if (type.isVector() && dice.percent(15)) {
            return fromParts(type, depth - 1);
        }
        String text = "(" + fill(dice.pick(Forms.of(type)), type, depth - 1) + ")";
        return type.isVector() || type.equals(Type.BOOL) ? text : "((" + type + ")" + text + ")";
    }

    String call(Helper helper, int depth) {
        return helper.parameters.stream()
                .map(each -> of(each, depth))
                .collect(joining(", ", helper.name + "(in, ", ")"));
    }

    private String fromParts(Type type, int depth) {
        List<String> parts = new ArrayList<>();
        for (int left = type.lanes(); left > 0; ) {
            int lanes = dice.percent(70) ? 1 : dice.between(1, Math.min(left, Math.min(4, type.lanes() - 1)));
            parts.add(of(type.withLanes(lanes), depth));
            left -= lanes;
        }
        return "((" + type + ")(" + String.join(", ", parts) + "))";
    }

    /** Fills the holes of a form, whose T is this type. */
    String fill(String form, Type type, int depth) {
        String chosen = CHOICE.matcher(form)
                .replaceAll(words ->
                        Matcher.quoteReplacement(dice.oneOf(words.group(1).split(" "))));
        Map<String, Type> types = new HashMap<>();
        Map<String, String> repeated = new HashMap<>();
        return HOLE.matcher(chosen).replaceAll(hole -> {
            Type wanted = types.computeIfAbsent(hole.group(2), letter -> typeFor(letter.charAt(0), type));
            return switch (hole.group(1)) {
                case "#" -> wanted.toString();
                case "$k" -> constant(wanted);
                case "$i" -> input(wanted);
                case "$1", "$2" -> repeated.computeIfAbsent(hole.group(), key -> leaf(wanted));
                default -> operand(hole.group(2), wanted, depth);
            };
        });
    }

    /** The letters of a form. All but S, j, B and V have as many lanes as T. */
    private Type typeFor(char letter, Type type) {
        Scalar scalar = type.scalar();
        return switch (letter) {
            case 'T' -> type;
            case 'S' -> type.withLanes(1);
            case 'I', 'M' -> type.of(scalar.signed()); // M is a mask
            case 'U', 'P' -> type.of(scalar.unsigned()); // P stays unsigned when it is promoted
            case 'H' -> type.of(Scalar.INTEGERS.get(scalar.unsigned().ordinal() - 2)); // half as wide
            case 'R' -> type.of(scalar.bytes == 4 ? Scalar.FLOAT : Scalar.DOUBLE);
            case 'C' ->
                type.of(anyOf(Scalar.NUMBERS.stream()
                        .filter(each -> each.bytes == scalar.bytes)
                        .toList()));
            case 'A' -> type.of(anyOf(Scalar.NUMBERS));
            case 'N' -> type.of(anyOf(Scalar.INTEGERS));
            case 'F' -> type.of(anyOf(Scalar.REALS));
            case 'J' -> type.of(Scalar.INT);
            case 'j' -> new Type(Scalar.INT, 1);
            case 'B' -> Type.BOOL;
            case 'V' -> new Type(anyOf(Scalar.NUMBERS).signed(), Math.max(2, usualLanes.get(usualLanes.size() - 1)));
            default -> throw new IllegalArgumentException("No type has the letter " + letter);
        };
    }

    private String operand(String letter, Type type, int depth) {
        if (letter.equals("M") || letter.equals("V")) {
            return "(" + fill(depth <= 0 ? "$C `< > ==` $C" : dice.pick(Forms.ofMasks()), type, depth - 1) + ")";
        }
        return (letter.equals("P") && type.isPromoted() ? "(uint)" : "") + of(type, depth);
    }

    private String leaf(Type type) {
        List<Variable> fitting = variables.stream()
                .filter(each -> each.type().scalar() == type.scalar())
                .toList();
        if (type.equals(Type.BOOL)) {
            return fitting.isEmpty() || dice.percent(50)
                    ? fill("($A `< > == != <=` $A)", type, 0)
                    : element(dice.pick(fitting));
        }
        if (fitting.isEmpty() || dice.percent(30)) {
            return dice.percent(15) ? constant(type) : input(type);
        }
        Variable variable = dice.pick(fitting);
        int lanes = variable.type().lanes();
        if (lanes == type.lanes() && (lanes == 1 || dice.percent(70))) {
            return element(variable);
        }
        if (lanes == 1) {
            return input(type);
        }
        return element(variable) + ".s" + repeat(type.lanes(), "", () -> "" + dice.below(lanes));
    }

    /** One of its values. Two computed indices coincide in some work-items and not in others. */
    String element(Variable variable) {
        if (variable.length() == 1 || dice.percent(25)) {
            return variable.at(dice.below(variable.length()));
        }
        List<Variable> indices = variables.stream()
                .filter(each -> each.length() == 1 && !each.type().isVector())
                .filter(each -> !each.type().scalar().isReal())
                .toList();
        String index = indices.isEmpty() || dice.percent(40)
                ? input(new Type(anyOf(Scalar.INTEGERS), 1))
                : dice.pick(indices).at(0);
        return variable.at(index + " & " + (variable.length() - 1));
    }

    String input(Type type) {
        if (type.equals(Type.BOOL)) {
            return "(" + input(new Type(Scalar.INT, 1)) + " > 2)";
        }
        String array = "in->" + type.scalar() + "s";
        int index = dice.below(Inputs.LENGTH / type.lanes());
        return type.isVector() ? "vload" + type.lanes() + "(" + index + ", " + array + ")" : array + "[" + index + "]";
    }

    String constant(Type type) {
        Supplier<String> literal = () -> type.scalar().literal(type.scalar().sample(dice));
        return type.isVector()
                ? "((" + type + ")(" + repeat(dice.oneOf(1, type.lanes()), ", ", literal) + "))"
                : literal.get();
    }

    static String repeat(int count, String separator, Supplier<String> each) {
        return Stream.generate(each).limit(count).collect(joining(separator));
    }
}
