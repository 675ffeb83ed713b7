package dev.gpuprof.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.testkernels.ChildJvm;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.Main;

/** Holds a back end to the contract, through {@code -prof gpu}. One version of each vendor's library is enough for that. */
public final class JmhContract {
    private JmhContract() {}

    /** Returns JMH's output. */
    public static String check(Path folder, boolean seesAllCopies, UnaryOperator<ChildJvm> setUp) {
        ChildJvm jmh = new ChildJvm(Main.class, "ContractBenchmark -prof gpu -f 1 -wi 0 -i 2 -r 100ms".split(" "))
                .in(folder)
                .property("jmh.ignoreLock", true)
                .property("user.language", "en");
        String output = setUp.apply(jmh).run().succeeded();

        assertThat(output).containsPattern(":gpu.launches +thrpt +2 +3.000 +#/op");
        if (seesAllCopies) {
            assertThat(output).containsPattern(":gpu.bytes.fromDevice +thrpt +2 +256.000 +B/op");
        } else {
            assertThat(output).doesNotContainPattern(":gpu.bytes.fromDevice ");
        }
        return output;
    }
}
