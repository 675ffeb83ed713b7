package dev.gpuprof.internal.profile;

import java.util.List;
import java.util.Set;

/** The short names of a demangled C++ kernel. */
final class ShortNames {
    private ShortNames() {}

    /** {@code void ns::scale<float>(float*)} is also ns::scale&lt;float&gt;, ns::scale and scale. */
    static Set<String> of(String fullName) {
        String name = fullName.replace("(anonymous namespace)::", "");
        StringBuilder withTemplates = new StringBuilder();
        StringBuilder plain = new StringBuilder();
        int depth = 0;
        for (int i = 0; i < name.length() && (depth > 0 || name.charAt(i) != '('); i++) {
            char c = name.charAt(i);
            if (c == ' ' && depth == 0) {
                // What came before was the return type.
                withTemplates.setLength(0);
                plain.setLength(0);
                continue;
            }
            withTemplates.append(c);
            depth += c == '<' ? 1 : 0;
            plain.append(depth == 0 ? String.valueOf(c) : "");
            depth -= c == '>' ? 1 : 0;
        }
        return Set.copyOf(
                List.of(withTemplates.toString(), plain.toString(), plain.substring(plain.lastIndexOf(":") + 1)));
    }
}
