package dev.gpuprof.junit;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The arguments of a parameterized test or class, as its source gave them. JUnit's API shows them only after it has
 * dropped their names, and display names can be anything. So this reads JUnit's fields, and gives nothing where it
 * cannot; ids then say less, and warn where that matters.
 *
 * @param setName that of {@code Arguments.argumentSet}
 */
record ProvidedArguments(List<Object> values, Optional<String> setName) {
    static Optional<ProvidedArguments> of(ExtensionContext invocation) {
        return field(invocation, "testDescriptor")
                .flatMap(descriptor -> field(descriptor, "invocationContext"))
                .filter(context -> context.getClass().getName().startsWith("org.junit.jupiter.params."))
                .flatMap(ProvidedArguments::in);
    }

    // JUnit 5.10 keeps an array; 5.11 keeps the consumed ones beside the whole set; later ones wrap both.
    private static Optional<ProvidedArguments> in(Object context) {
        Optional<Object> arguments = field(context, "arguments");
        Optional<String> name = arguments
                .flatMap(set -> field(set, "name"))
                .flatMap(value -> value instanceof Optional<?> optional ? optional : Optional.of(value))
                .map(Object::toString);
        return field(context, "consumedArguments")
                .or(() -> arguments.flatMap(set -> field(set, "consumed")))
                .or(() -> arguments)
                .filter(Object[].class::isInstance)
                .map(array -> new ProvidedArguments(Arrays.asList((Object[]) array), name));
    }

    private static Optional<Object> field(Object owner, String name) {
        for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    try {
                        return Optional.ofNullable(field.get(owner));
                    } catch (IllegalAccessException e) {
                        return Optional.empty();
                    }
                }
            }
        }
        return Optional.empty();
    }
}
