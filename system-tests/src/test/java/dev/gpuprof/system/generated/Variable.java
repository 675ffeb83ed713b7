package dev.gpuprof.system.generated;

/**
 * Something that holds values: a variable, a member of a struct, or an array of either.
 *
 * @param path how to reach a value, with [] for the index if there is one, as in {@code s[].m1}
 * @param length the number of values, which is a power of two
 */
record Variable(String path, Type type, int length, boolean isWritable) {
    String at(Object index) {
        return path.replace("[]", "[" + index + "]");
    }

    /** Whether its values lie side by side. */
    boolean isArray() {
        return path.endsWith("[]");
    }

    boolean isPrivate() {
        return isWritable && !path.contains("->");
    }
}
