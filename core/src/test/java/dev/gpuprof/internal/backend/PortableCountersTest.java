package dev.gpuprof.internal.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.internal.backend.Counter.Trait;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.shim.NativeFiles;
import dev.gpuprof.testkernels.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PortableCountersTest {
    private static final Pattern NAME = Pattern.compile("`([\\w.]+)`");

    private record Documented(String name, boolean addsUp, boolean isHardwareOnly, boolean dependsOnCompiler) {}

    @Test
    void theSimulatorsProbeNamesEveryCounterThatItCouldHaveAndNoOther() {
        Needs.oclgrind();
        Settings settings = Settings.current();

        BackendReport report = new Probe(NativeFiles.extract(settings), settings).run(Backend.SIMULATOR, List.of());

        assertThat(report.values("counter"))
                .containsExactlyInAnyOrderElementsOf(PortableCounters.all().stream()
                        .filter(counter -> !counter.isDerived() && !counter.is(Trait.HARDWARE_ONLY))
                        .map(Counter::name)
                        .toList());
    }

    @Test
    void aQuotientIsFormedFromCounts() {
        assertThat(PortableCounters.names()).doesNotHaveDuplicates();
        assertThat(PortableCounters.all())
                .filteredOn(Counter::isDerived)
                .flatMap(Counter::inputs)
                .isNotEmpty()
                .allSatisfy(
                        input -> assertThat(PortableCounters.find(input)).get().matches(Counter::addsUp));
    }

    @Test
    void theManualsTablesAgree() throws IOException {
        List<Documented> documented = new ArrayList<>();
        String heading = "";
        for (String line : Files.readAllLines(Path.of("../docs/counters.md"))) {
            heading = line.startsWith("## ") ? line.substring(3) : heading;
            boolean addsUp = heading.equals("Counts");
            if (line.startsWith("| `") && (addsUp || heading.equals("Ratios"))) {
                NAME.matcher(line.substring(0, line.indexOf('|', 1)))
                        .results()
                        .forEach(name -> documented.add(new Documented(
                                name.group(1),
                                addsUp,
                                line.matches("(?i).*hardware only.*"),
                                line.contains("compiler"))));
            }
        }

        assertThat(documented)
                .containsExactlyInAnyOrderElementsOf(PortableCounters.all().stream()
                        .map(counter -> new Documented(
                                counter.name(),
                                counter.addsUp(),
                                counter.is(Trait.HARDWARE_ONLY),
                                counter.is(Trait.COMPILER_DEPENDENT)))
                        .toList());
    }
}
