package dev.gpuprof.system.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.cli.Main;
import dev.gpuprof.testkernels.ChildJvm;
import java.util.stream.Stream;

final class Compare {
    private Compare() {}

    /** Returns the command's output, with single spaces between its cells. */
    static String expect(int exitCode, Object... arguments) {
        String[] words = Stream.concat(
                        Stream.of("compare"), Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new);
        ChildJvm.Outcome outcome = new ChildJvm(Main.class, words).run();
        assertThat(outcome.exitCode()).as("%s", outcome.all()).isEqualTo(exitCode);
        return outcome.all().replaceAll(" +", " ");
    }
}
