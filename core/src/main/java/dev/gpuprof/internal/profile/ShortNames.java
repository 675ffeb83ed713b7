package dev.gpuprof.internal.profile;

import java.util.ArrayList;
import java.util.List;

/** The names by which a C++ kernel can be looked up. */
final class ShortNames {
    private ShortNames() {}

    /** MSPTI's names are not demangled, nor is a symbol that is too new or too long for the demangler. */
    static boolean mayBeMangledAs(String name, String symbol) {
        String function = name.replace("(anonymous namespace)::", "")
                .replaceFirst("\\s*[<(].*", "")
                .replaceFirst("^.*[: ]", "");
        return symbol.startsWith("_Z") && symbol.contains(function.length() + function);
    }

    /**
     * Whether the name is the full one without some of its parts: spaces, the return type, outer namespaces, template
     * arguments or parameters. So {@code b::scale} fits {@code void a::b::scale<float>(float*)}.
     */
    static boolean fits(String name, String fullName) {
        String whole = fullName.replace("(anonymous namespace)::", "");
        StringBuilder withTemplates = new StringBuilder();
        StringBuilder plain = new StringBuilder();
        List<StringBuilder> forms = List.of(withTemplates, plain);
        int depth = 0;
        int end = 0;
        for (; end < whole.length() && (depth > 0 || whole.charAt(end) != '('); end++) {
            char c = whole.charAt(end);
            if (c == ' ' && depth == 0) {
                // What came before was the return type.
                forms.forEach(form -> form.setLength(0));
                continue;
            }
            withTemplates.append(c);
            depth += c == '<' ? 1 : 0;
            plain.append(depth == 0 ? String.valueOf(c) : "");
            depth -= c == '>' ? 1 : 0;
        }
        List<String> candidates = new ArrayList<>(List.of(whole));
        for (StringBuilder form : forms) {
            candidates.add(form.toString());
            candidates.add(form + whole.substring(end));
        }
        String wanted = "::" + name.replace("(anonymous namespace)::", "").replace(" ", "");
        return candidates.stream().anyMatch(each -> ("::" + each.replace(" ", "")).endsWith(wanted));
    }
}
