package dev.gpuprof.internal.duel;

import java.util.Arrays;
import java.util.stream.Stream;

/** The main class of a side. It stands apart from JMH, so that a class path without JMH gets a plain message. */
public final class Duellist {
    private Duellist() {}

    public static void main(String[] arguments) {
        Coordinator.listen();
        ClassLoader loader = Duellist.class.getClassLoader();
        if (loader.getResource("org/openjdk/jmh/Main.class") == null
                || loader.getResource("META-INF/BenchmarkList") == null) {
            System.err.println(
                    "This class path has no JMH benchmarks. Give the benchmarks' jar or classes, with JMH and all they need.");
            System.exit(2);
        }
        try {
            if (arguments[0].equals(DuelProtocol.LIST)) {
                Contests.find(arguments[1]).forEach(contest -> Coordinator.send(contest.encode()));
                Coordinator.send(DuelProtocol.STOP);
            } else {
                Contests.run(DuelProtocol.Contest.decode(Coordinator.nextCommand()));
            }
        } catch (Exception e) {
            causes(e)
                    .limit(8)
                    .forEach(cause -> System.err.println(cause
                            + Arrays.stream(cause.getStackTrace())
                                    .findFirst()
                                    .map(frame -> " at " + frame)
                                    .orElse("")));
            System.exit(1);
        }
        System.exit(0);
    }

    // JMH hands a benchmark's exception over as a suppressed one.
    private static Stream<Throwable> causes(Throwable failure) {
        Stream<Throwable> inner =
                Stream.concat(Stream.ofNullable(failure.getCause()), Arrays.stream(failure.getSuppressed()));
        return Stream.concat(Stream.of(failure), inner.flatMap(Duellist::causes));
    }
}
