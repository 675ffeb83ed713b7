package dev.gpuprof.system.generated;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The struct that each work-item writes. Knowing its layout lets a comparison skip padding, and name a value. */
final class Outputs {
    private record Member(String name, Type type, int length, int offset) {
        int end() {
            return offset + length * type.bytes();
        }
    }

    private final List<Member> members = new ArrayList<>();

    Variable add(String name, Type type, int length) {
        Type stored = type.equals(Type.BOOL) ? type.of(Scalar.INT) : type;
        members.add(new Member(name, stored, length, roundUp(end(), stored.bytes())));
        return new Variable("out->" + name + "[]", stored, length, true);
    }

    private int end() {
        return members.isEmpty() ? 0 : members.get(members.size() - 1).end();
    }

    private static int roundUp(int offset, int alignment) {
        return (offset + alignment - 1) / alignment * alignment;
    }

    int bytesPerItem() {
        return roundUp(
                end(),
                members.stream().mapToInt(each -> each.type.bytes()).max().orElseThrow());
    }

    String declaration() {
        return members.stream()
                .map(each -> each.type + " " + each.name + "[" + each.length + "];")
                .collect(joining(" "));
    }

    Optional<String> firstDifference(byte[] expected, byte[] actual) {
        for (int item = 0; item < Inputs.ITEMS; item++) {
            for (Member member : members) {
                Scalar scalar = member.type.scalar();
                int lanes = member.type.lanes();
                for (int i = 0; i < member.length * lanes; i++) {
                    int offset = item * bytesPerItem() + member.offset;
                    offset += i / lanes * member.type.bytes() + i % lanes * scalar.bytes;
                    String wanted = scalar.read(expected, offset);
                    String found = scalar.read(actual, offset);
                    if (!wanted.equals(found)) {
                        return Optional.of("In work-item %d, lane %d of %s[%d] is %s and not %s."
                                .formatted(item, i % lanes, member.name, i / lanes, found, wanted));
                    }
                }
            }
        }
        return Optional.empty();
    }
}
