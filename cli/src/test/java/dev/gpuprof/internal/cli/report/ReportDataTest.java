package dev.gpuprof.internal.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** TypeScript checks the page's scripts against a declaration of their data. This checks it against the records. */
class ReportDataTest {
    private static final Path DECLARATION = Path.of("src/main/types/report-data.d.ts");
    private static final List<Class<?>> PRIMITIVE_NUMBERS = List.of(int.class, long.class, double.class);

    private String declaration;

    @Test
    void theDeclarationHasTheNamesTypesAndOptionalMembersOfTheRecords() throws IOException {
        declaration = Files.readString(DECLARATION).replaceAll("//.*", "");

        assertDeclares("Report", ReportData.class, "report");
    }

    private void assertDeclares(String declared, Type type, String path) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            assertThat(generic.getRawType()).as(path).isIn(List.class, Map.class);
            String element = generic.getRawType() == List.class ? "^(.+)\\[]$" : "^Record<string, (.+)>$";
            assertDeclares(find(element, declared, path), arguments[arguments.length - 1], path + "[]");
            return;
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            assertDeclaresRecord(declared, plain, path);
        } else if (plain.isEnum()) {
            String union = find("type " + declared + " =[\\s|]*([^;]+);", declaration, path);
            assertThat(union.split("\\s*\\|\\s*"))
                    .as(path)
                    .containsExactlyInAnyOrder(Stream.of(plain.getEnumConstants())
                            .map(constant -> "'" + ((Enum<?>) constant).name() + "'")
                            .toArray(String[]::new));
        } else {
            assertThat(declared).as(path).isEqualTo(scalar(plain));
        }
    }

    private void assertDeclaresRecord(String declared, Class<?> record, String path) {
        Map<String, String> members = new LinkedHashMap<>();
        for (String member : find("interface " + declared + " \\{([^}]+);\\s*}", declaration, path)
                .split(";")) {
            String[] nameAndType = member.split(":");
            members.put(nameAndType[0].strip(), nameAndType[1].strip());
        }
        assertThat(members.keySet())
                .as("%s in %s, against %s", declared, DECLARATION, record.getName())
                .containsExactlyInAnyOrderElementsOf(Stream.of(record.getRecordComponents())
                        .map(ReportDataTest::memberName)
                        .toList());
        for (RecordComponent component : record.getRecordComponents()) {
            assertDeclares(
                    members.get(memberName(component)), component.getGenericType(), path + "." + component.getName());
        }
    }

    private static String memberName(RecordComponent component) {
        return component.getName() + (component.getAnnotatedType().isAnnotationPresent(Nullable.class) ? "?" : "");
    }

    private static String scalar(Class<?> type) {
        if (Number.class.isAssignableFrom(type) || PRIMITIVE_NUMBERS.contains(type)) {
            return "number";
        }
        if (type == boolean.class || type == Boolean.class) {
            return "boolean";
        }
        return type == String.class ? "string" : "a JSON form of " + type.getName();
    }

    private static String find(String pattern, String text, String path) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        assertThat(matcher.find())
                .as("%s needs a declaration like %s", path, pattern)
                .isTrue();
        return matcher.group(1);
    }
}
