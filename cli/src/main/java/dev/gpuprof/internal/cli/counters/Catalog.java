package dev.gpuprof.internal.cli.counters;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.backend.BackendReport;
import dev.gpuprof.internal.backend.Backends;
import dev.gpuprof.internal.backend.Device;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.backend.Probe;
import dev.gpuprof.internal.config.Validation;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.shim.NativeFiles;
import dev.gpuprof.internal.text.Nearest;
import dev.gpuprof.internal.text.Units;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The counters of some devices, and a way to ask their back ends about a set. */
final class Catalog {
    record Verdict(List<String> problems, int passes) {}

    private final List<Device> devices;
    private final BiFunction<Backend, List<String>, BackendReport> ask;
    private final Function<String, String> notOffered;

    private Catalog(
            List<Device> devices,
            BiFunction<Backend, List<String>, BackendReport> ask,
            Function<String, String> notOffered) {
        this.devices = devices;
        this.ask = ask;
        this.notOffered = notOffered;
    }

    static Catalog ofThisMachine() {
        Backends backends = Backends.get();
        backends.unavailable().ifPresent(why -> {
            throw new GpuProfilingException(why + "\nTo ask about an NVIDIA chip with no GPU, add --chip.");
        });
        List<Device> devices = backends.devices();
        return new Catalog(devices, backends::checkCounters, name -> Validation.notOffered(name, devices));
    }

    static Catalog ofChip(String chip) {
        NativeFiles.unsupported().ifPresent(why -> {
            throw new GpuProfilingException(why);
        });
        Settings settings = Settings.current();
        Probe probe = new Probe(NativeFiles.extract(settings), settings);
        BiFunction<Backend, List<String>, BackendReport> ask = (backend, names) -> probe.run(
                backend,
                Stream.concat(Stream.of("chip=" + chip), names.stream().map(name -> "counter=" + name))
                        .toList());
        BackendReport report = ask.apply(Backend.CUPTI, List.of());
        report.unavailable().ifPresent(why -> {
            throw new GpuProfilingException("Cannot list the counters of " + Units.printable(chip) + ". " + why
                    + (report.libraryVersion().isPresent()
                            ? ""
                            : "\nWith no NVIDIA driver, this needs the CUPTI of CUDA 12.6 to 13.1: later ones crash "
                                    + "or fail. Choose one with gpuprof.cupti."));
        });
        List<Device> devices = report.devices(0);
        return new Catalog(
                devices,
                ask,
                name -> "Counter \"" + name + "\" is not offered on "
                        + devices.get(0).name() + ".");
    }

    List<Device> devices() {
        return devices;
    }

    Verdict check(List<String> names) {
        List<String> problems = new ArrayList<>();
        Map<Backend, Set<String>> inputs = new EnumMap<>(Backend.class);
        for (String name : new LinkedHashSet<>(names)) {
            List<Device> offering = devices.stream()
                    .filter(device -> Validation.mayOffer(device, name))
                    .toList();
            if (offering.isEmpty()) {
                boolean exists = PortableCounters.isCounterName(name);
                problems.add(exists ? notOffered.apply(name) : "Unknown counter \"" + name + "\"." + hint(name));
            }
            offering.forEach(device -> inputs.computeIfAbsent(device.backend(), backend -> new TreeSet<>())
                    .addAll(PortableCounters.inputsOf(name)));
        }
        int passes = 1;
        for (Map.Entry<Backend, Set<String>> asked : inputs.entrySet()) {
            BackendReport report = ask.apply(asked.getKey(), List.copyOf(asked.getValue()));
            report.unavailable().ifPresent(why -> {
                throw new GpuProfilingException(why);
            });
            report.counterRefusals().forEach(refusal -> problems.add(withHints(refusal, asked.getValue())));
            passes = Math.max(passes, report.passes().orElse(1));
        }
        return new Verdict(problems, passes);
    }

    private String withHints(String refusal, Set<String> names) {
        return refusal
                + names.stream()
                        .filter(name -> refusal.contains("\"" + name + "\""))
                        .filter(name -> devices.stream()
                                .noneMatch(device -> device.counters().containsKey(name)))
                        .map(this::hint)
                        .collect(Collectors.joining());
    }

    private String hint(String wrong) {
        Set<String> known = new HashSet<>(PortableCounters.names());
        devices.forEach(device -> known.addAll(device.counters().keySet()));
        return Nearest.hint(wrong, known);
    }
}
