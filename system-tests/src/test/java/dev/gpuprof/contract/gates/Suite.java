package dev.gpuprof.contract.gates;

import dev.gpuprof.junit.GpuProfiled;
import dev.gpuprof.testkernels.Cl;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** A user's tests. gpuprof 0.1.0 ran them for the fixtures in results-0.1.0, so their package, names and work must stay. */
@GpuProfiled(failOnKernelErrors = false)
public class Suite {
    private static Cl cl;

    record Shape(int launches) {}

    public static void main(String[] arguments) {
        LauncherFactory.create()
                .execute(LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectClass(Suite.class))
                        .build());
    }

    @BeforeAll
    static void open() {
        cl = new Cl();
        launch("", 1);
    }

    @AfterAll
    static void close() {
        cl.close();
    }

    /** The property "worse" names the test that does more. */
    private static void launch(String test, int times) {
        int more = test.equals(System.getProperty("worse")) ? 1 : 0;
        for (int i = 0; i < times + more; i++) {
            cl.launch(cl.kernel("increment", cl.buffer(new float[64])));
        }
        cl.finish();
    }

    static Stream<Object> shapes() {
        return Stream.of(new Shape(2), new Shape(5));
    }

    static Stream<Object> names() {
        return Stream.of(Named.of("small", new int[3]), Named.of("large", new int[7]));
    }

    @Test
    void plain() {
        launch("plain", 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 6})
    void numbers(int times) {
        launch("numbers", times);
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void records(Shape shape) {
        launch("records", shape.launches());
    }

    @ParameterizedTest
    @MethodSource("names")
    void named(int[] launches) {
        launch("named", launches.length);
    }

    @RepeatedTest(2)
    void repeated() {
        launch("repeated", 8);
    }

    // A device would really read past the end.
    @Test
    @GpuProfiled(backends = "simulator")
    void buggy() {
        String source =
                "kernel void peek(global int* a) {\n  int i = get_global_id(0);\n  if (i == 63) a[%s] = a[i + 1];\n}"
                        .formatted("buggy".equals(System.getProperty("worse")) ? "i + 2" : "i");
        cl.launch(cl.kernel(cl.build(source, ""), "peek", cl.buffer(new float[64])));
    }
}
