package dev.gpuprof.system.generated;

import dev.gpuprof.system.generated.Expressions.Helper;
import java.util.ArrayList;
import java.util.List;

/**
 * A small kernel that follows from a seed, and whose results OpenCL 1.2 prescribes to the bit. Each work-item has its
 * own part of global and local memory, so there are no races. In the end it writes out every variable.
 */
final class GeneratedKernel {
    static final String PREAMBLE = """
            #pragma OPENCL FP_CONTRACT OFF
            #pragma OPENCL EXTENSION cl_khr_fp64 : enable
            """ + Inputs.DECLARATION;

    final long seed;
    final Outputs outputs = new Outputs();

    private final Dice dice;
    private final Expressions expressions;
    private final Statements statements;
    private final StringBuilder declarations = new StringBuilder();
    private final StringBuilder localMembers = new StringBuilder();
    private final StringBuilder body = new StringBuilder();

    GeneratedKernel(long seed) {
        this.seed = seed;
        dice = new Dice(seed);
        expressions = new Expressions(dice);
        statements = new Statements(dice, expressions);
        if (dice.percent(25)) {
            declareTable();
        }
        List<Helper> helpers = new ArrayList<>();
        for (int i = dice.oneOf(0, 0, 1, 2); i > 0; i--) {
            helpers.add(declareHelper("helper" + i + "_" + seed));
        }
        for (int i = dice.between(3, 5); i > 0; i--) {
            declareVariable("v" + i);
        }
        if (dice.percent(30)) {
            declareStructs();
        }
        body.append(statements.block(dice.between(3, 6), 2));
        for (Helper helper : helpers) {
            Variable result = outputs.add("of_" + helper.name(), helper.result(), 1);
            body.append(result.at(0) + " = " + expressions.call(helper, 0) + ";\n");
        }
        writeOutVariables();
        declarations.append("typedef struct { %s } Out%d;\n".formatted(outputs.declaration(), seed));
        declarations.append("typedef struct { %sint unused; } Shared%d;\n".formatted(localMembers, seed));
    }

    /** A whole program, whose kernel is called "generated". */
    String asProgram() {
        return PREAMBLE
                + declarations
                + """
                kernel void generated(global const In *inputs, global Out%1$d *outputs) {
                  local Shared%1$d shared[%2$d];
                  global const In *in = inputs + get_global_id(0);
                  global Out%1$d *out = outputs + get_global_id(0);
                  local Shared%1$d *mine = shared + get_local_id(0);
                %3$s}
                """.formatted(seed, Inputs.ITEMS, body.toString().indent(2));
    }

    /** The same code as a function, for a program that holds many. */
    String asFunction() {
        return declarations + """
                __attribute__((noinline))
                void generated%1$d(global const In *in, global Out%1$d *out, local Shared%1$d *mine) {
                %2$s}
                """.formatted(seed, body.toString().indent(2));
    }

    private Type anyTypeOrBool() {
        return dice.percent(15) ? Type.BOOL : expressions.anyType();
    }

    private void declareTable() {
        Variable table = new Variable("table" + seed + "[]", expressions.anyType(), 4, false);
        String values = Expressions.repeat(4, ", ", () -> expressions.constant(table.type()));
        declarations.append("constant %s %s = {%s};\n".formatted(table.type(), table.path(), values));
        expressions.variables.add(table);
    }

    private Helper declareHelper(String name) {
        Helper helper = new Helper(name, anyTypeOrBool(), List.of(expressions.anyType(), anyTypeOrBool()));
        List<Variable> parameters = List.of(
                new Variable("a", helper.parameters().get(0), 1, true),
                new Variable("b", helper.parameters().get(1), 1, true));
        expressions.variables.addAll(parameters);
        String code = statements.block(dice.below(2), 1)
                + expressions.fill(dice.oneOf("return $T;", "if ($B) return $T;\nreturn $T;"), helper.result(), 2);
        declarations.append("%s%s %s(global const In *in, %s a, %s b) {\n%s}\n"
                .formatted(
                        linkage(),
                        helper.result(),
                        name,
                        parameters.get(0).type(),
                        parameters.get(1).type(),
                        code.indent(2)));
        expressions.variables.removeAll(parameters);
        expressions.helpers.add(helper);
        return helper;
    }

    private String linkage() {
        return dice.oneOf("", "static ", "__attribute__((noinline)) ");
    }

    private void declareVariable(String name) {
        Type type = expressions.anyType();
        int length = dice.oneOf(2, 4);
        switch (dice.below(10)) {
            case 0, 1 -> initialise(outputs.add(name, type, dice.oneOf(1, length)));
            case 2 -> {
                localMembers.append("%s %s[%d]; ".formatted(type, name, length));
                initialise(new Variable("mine->" + name + "[]", type, length, true));
            }
            case 3, 4 -> {
                Variable array = new Variable(name + "[]", anyTypeOrBool(), length, true);
                String first = dice.oneOf("$iT", "$kT, $kT", "$iT, $iT");
                String values = array.type().equals(Type.BOOL) ? "true" : expressions.fill(first, array.type(), 0);
                body.append("%s %s = {%s};\n".formatted(array.type(), array.at(length), values));
                expressions.variables.add(array);
            }
            default -> {
                Variable plain = new Variable(name, anyTypeOrBool(), 1, true);
                body.append(plain.type() + " ");
                initialise(plain);
            }
        }
    }

    private void initialise(Variable variable) {
        for (int i = 0; i < variable.length(); i++) {
            body.append(variable.at(i) + " = " + expressions.input(variable.type()) + ";\n");
        }
        expressions.variables.add(variable);
    }

    /** An array of two structs, which are copied, passed and returned whole. */
    private void declareStructs() {
        String struct = "Struct" + seed;
        List<Type> members = List.of(expressions.anyType(), anyTypeOrBool(), expressions.anyType());
        declarations.append("typedef struct { %s m0; %s m1; %s m2; } ".formatted(members.toArray()) + struct + ";\n");

        List<Variable> outer = List.copyOf(expressions.variables);
        expressions.variables.clear();
        for (int i = 0; i < members.size(); i++) {
            expressions.variables.add(new Variable("copy.m" + i, members.get(i), 1, true));
            expressions.variables.add(new Variable("(*other).m" + i, members.get(i), 1, true));
        }
        declarations.append("%s%s change%d(global const In *in, %2$s copy, %2$s *other) {\n%s  return copy;\n}\n"
                .formatted(linkage(), struct, seed, statements.block(2, 0).indent(2)));
        expressions.variables.clear();
        expressions.variables.addAll(outer);

        body.append(struct + " s[2];\n");
        for (int i = 0; i < members.size(); i++) {
            initialise(new Variable("s[].m" + i, members.get(i), 2, true));
        }
        String any = "s[`0 1 $ij&1 $ij&1`]";
        statements.extraForms.add(any + " = " + any + ";");
        statements.extraForms.add("{ %s r = change%d(in, %s, &%3$s); %3$s = r; }".formatted(struct, seed, any));
    }

    private void writeOutVariables() {
        for (Variable variable : expressions.variables) {
            if (variable.isWritable() && !variable.path().startsWith("out->")) {
                Variable copy = outputs.add(variable.path().replaceAll("\\W", ""), variable.type(), variable.length());
                body.append(
                        variable.length() == 1
                                ? copy.at(0) + " = " + variable.at(0) + ";\n"
                                : "for (int i = 0; i < %d; i++) %s = %s;\n"
                                        .formatted(variable.length(), copy.at("i"), variable.at("i")));
            }
        }
    }
}
