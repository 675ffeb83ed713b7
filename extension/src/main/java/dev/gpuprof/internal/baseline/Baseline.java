package dev.gpuprof.internal.baseline;

import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.backend.PortableCounters;
import dev.gpuprof.internal.baseline.BaselineFile.Line;
import dev.gpuprof.internal.files.AtomicFile;
import dev.gpuprof.internal.profile.Kernel;
import dev.gpuprof.internal.profile.Profile;
import dev.gpuprof.internal.profile.Total;
import dev.gpuprof.internal.results.Metric;
import dev.gpuprof.internal.results.Metrics;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.text.Table;
import dev.gpuprof.internal.text.Units;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a profile against its committed baseline, or updates that. */
public final class Baseline {
    private static final Pattern NAME_PART = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ .,=+@()\\[\\]-]{0,150}");
    private static final Map<Path, Map<String, BigDecimal>> UPDATED = new ConcurrentHashMap<>();

    private final Map<String, Metric> measured = new HashMap<>();
    private final Map<String, String> notMeasured = new HashMap<>();
    private final Map<String, Metric> mustBeListed = new TreeMap<>();

    private Baseline(Profile profile) {
        requireComplete(profile);
        Metrics metrics = new Metrics(profile);
        metrics.notMeasured().forEach((key, why) -> notMeasured.put(key.toLowerCase(Locale.ROOT), why));
        for (Metric metric : metrics.measured()) {
            Line line = newLine(metric);
            if (metric.isLowerBound()) {
                notMeasured.put(line.key().toLowerCase(Locale.ROOT), "The back end sees only a part of it.");
                continue;
            }
            measured.put(line.key(), metric);
            // Counters in total would only repeat the kernels' lines.
            boolean isRepeat = metric.scope().equals(Metric.TOTAL)
                    && PortableCounters.find(metric.name()).isPresent();
            if (!isRepeat && (metric.kind() == Metric.Kind.EXACT || metric.kind() == Metric.Kind.COMPILER)) {
                mustBeListed.put(line.key(), metric);
            }
        }
    }

    /** Returns how the profile differs, if it does. */
    public static Optional<String> check(String name, Profile profile) {
        if (!Arrays.stream(name.split("/", -1))
                .allMatch(part -> NAME_PART.matcher(part).matches())) {
            throw new GpuProfilingException(
                    "Bad baseline name \"" + Units.printable(name) + "\": it must stay inside the baseline "
                            + "folder. Use letters, digits and _ . - with / between folders, and start each part with a letter or digit.");
        }
        Settings settings = Settings.current();
        Path file = settings.baselineDir().resolve(name + "." + profile.backendLabel() + ".tsv");
        BaselineUser user = BaselineUser.current();
        user.claim(name, file, settings);
        Baseline baseline = new Baseline(profile);
        if (settings.updatesBaselines()) {
            baseline.update(name, file);
            return Optional.empty();
        }
        if (!Files.exists(file)) {
            return Optional.of("There is no baseline " + file + ". Create it, review it and commit it:\n  "
                    + user.updateCommand(settings));
        }
        Table differences = baseline.compare(BaselineParser.read(file));
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of("The profile differs from the baseline " + file + ":\n" + differences
                        + "\nIf that is intended, accept it with:\n  " + user.updateCommand(settings));
    }

    // A value that went missing by accident must not drop out of the file unnoticed.
    private static void requireComplete(Profile profile) {
        profile.requireNothingLost();
        if (profile.spec().domains().contains(GpuDomain.KERNEL)) {
            profile.kernels().forEach(Kernel::requireAllCounted);
        }
    }

    private Table compare(BaselineFile file) {
        Table table = new Table("scope", "metric", "baseline", "now", "change");
        Set<String> scopesBefore = file.lines().stream().map(Line::scope).collect(Collectors.toSet());
        Map<String, Metric> unlisted = new TreeMap<>(mustBeListed);
        Set<String> vanished = new HashSet<>();
        for (Line line :
                file.lines().stream().sorted(Comparator.comparing(Line::key)).toList()) {
            unlisted.remove(line.key());
            Metric now = measured.get(line.key());
            String before = Units.plain(line.value());
            if (hasVanished(line)) {
                if (vanished.add(line.scope())) {
                    table.row(line.scope(), "", "ran", "-", "vanished kernel");
                }
            } else if (now == null && isGated(line, null)) {
                table.row(line.scope(), line.metric(), before, "-", whyNotMeasured(line));
            } else if (now != null && isGated(line, now) && !isWithinTolerance(line, now.value())) {
                table.row(line.scope(), line.metric(), before, Units.plain(now.value()), change(line, now.value()));
            }
        }
        for (Metric metric : unlisted.values()) {
            boolean isNewKernel = !metric.scope().equals(Metric.TOTAL) && !scopesBefore.contains(metric.scope());
            if (metric.kind() == Metric.Kind.EXACT
                    && (!isNewKernel || metric.name().equals(Total.LAUNCHES.label()))) {
                table.row(
                        metric.scope(),
                        metric.name(),
                        "-",
                        Units.plain(metric.value()),
                        isNewKernel ? "new kernel" : "no line for it");
            }
        }
        return table;
    }

    private boolean hasVanished(Line line) {
        return !measured.containsKey(Metric.key(line.scope(), Total.LAUNCHES.label()))
                && measured.containsKey(Metric.key(Metric.TOTAL, Total.LAUNCHES.label()));
    }

    private static boolean isGated(Line line, @Nullable Metric now) {
        if (line.tolerance() != null) {
            return true;
        }
        return now != null
                ? now.kind() == Metric.Kind.EXACT
                : Arrays.stream(Total.values()).anyMatch(total -> total.label().equals(line.metric()));
    }

    private String whyNotMeasured(Line line) {
        return notMeasured.getOrDefault(
                line.key().toLowerCase(Locale.ROOT), "Not measured: this recording does not collect it.");
    }

    private static boolean isWithinTolerance(Line line, BigDecimal now) {
        BigDecimal allowed = line.value()
                .multiply(Objects.requireNonNullElse(line.tolerance(), BigDecimal.ZERO))
                .movePointLeft(2);
        return now.subtract(line.value()).abs().compareTo(allowed) <= 0;
    }

    private static String change(Line line, BigDecimal now) {
        BigDecimal difference = now.subtract(line.value());
        return (difference.signum() > 0 ? "+" : "")
                + Units.plain(difference)
                + (line.value().signum() == 0
                        ? ""
                        : " (" + Units.change(now.doubleValue() / line.value().doubleValue()) + ")")
                + (line.tolerance() == null ? "" : ", beyond " + Units.plain(line.tolerance()) + "%");
    }

    private void update(String name, Path path) {
        BaselineFile file = Files.exists(path) ? BaselineParser.read(path) : BaselineFile.EMPTY;
        refuseSecondMeaning(name, path, file);
        Map<String, Line> lines = new HashMap<>();
        mustBeListed.forEach((key, metric) -> lines.put(key, newLine(metric)));
        List<String> ending = new ArrayList<>();
        for (Line line : file.lines()) {
            Metric now = measured.get(line.key());
            if (now != null) {
                lines.put(
                        line.key(),
                        new Line(
                                line.scope(),
                                now.name(),
                                now.value(),
                                line.tolerance(),
                                line.comments(),
                                line.remark()));
            } else if (!hasVanished(line) && line.tolerance() != null) {
                throw new GpuProfilingException("Cannot update " + line.scope() + " " + line.metric() + " in " + path
                        + ". " + whyNotMeasured(line) + " Delete the line if it is no longer wanted.");
            } else {
                ending.addAll(line.comments());
                Stream.of(line.remark()).filter(remark -> !remark.isEmpty()).forEach(ending::add);
            }
        }
        ending.addAll(file.ending());
        try {
            AtomicFile.write(path, new BaselineFile(file.heading(), List.copyOf(lines.values()), ending).toText());
        } catch (IOException e) {
            throw new GpuProfilingException(
                    "Cannot write the baseline " + path + ": " + AtomicFile.reason(e) + ". Check gpuprof.baselineDir.",
                    e);
        }
    }

    private void refuseSecondMeaning(String name, Path path, BaselineFile file) {
        Map<String, BigDecimal> exact = new HashMap<>();
        mustBeListed.forEach((key, metric) -> exact.put(key, metric.value()));
        Map<String, BigDecimal> earlier = UPDATED.putIfAbsent(path.toAbsolutePath(), exact);
        if (earlier != null && !earlier.equals(exact) && !compare(file).isEmpty()) {
            throw new GpuProfilingException("The baseline \"" + name
                    + "\" was updated from two different profiles in this run. Give each its own name.");
        }
    }

    private static Line newLine(Metric metric) {
        return new Line(Units.printable(metric.scope()).strip(), metric.name(), metric.value(), null, List.of(), "");
    }
}
