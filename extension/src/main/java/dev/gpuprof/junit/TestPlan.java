package dev.gpuprof.junit;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.internal.Internals;
import dev.gpuprof.internal.backend.Backends;
import dev.gpuprof.internal.config.Spec;
import dev.gpuprof.internal.config.Validation;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.text.Nearest;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What the annotations on a test and round it ask for. */
record TestPlan(Spec spec, List<List<String>> backendLists, boolean failOnKernelErrors) {
    private static final ExtensionContext.Namespace PLANS = ExtensionContext.Namespace.create(TestPlan.class);

    /** It is built once for each context. It throws for what is wrong on every machine. */
    static TestPlan of(ExtensionContext context) {
        // By id, since a store also answers with what its parents hold.
        ExtensionContext.Store store = context.getStore(PLANS);
        TestPlan plan = store.get(context.getUniqueId(), TestPlan.class);
        if (plan == null) {
            plan = build(context);
            plan.requireValid();
            store.put(context.getUniqueId(), plan);
        }
        return plan;
    }

    private static TestPlan build(ExtensionContext context) {
        List<GpuProfiled> nearestFirst = new ArrayList<>();
        Set<AnnotatedElement> visited = new HashSet<>();
        Stream.iterate(Optional.of(context), Optional::isPresent, each -> each.flatMap(ExtensionContext::getParent))
                .flatMap(each -> each.flatMap(ExtensionContext::getElement).stream())
                .forEach(element -> collect(element, visited, nearestFirst));
        GpuConfig config = GpuConfig.defaults();
        for (int i = nearestFirst.size() - 1; i >= 0; i--) {
            config = narrow(config, nearestFirst.get(i));
        }
        for (GpuProfiled each : nearestFirst) {
            config = config.plusCounters(each.counters()).plusDomains(each.plusDomains());
        }
        List<String> ignored = nearestFirst.stream()
                .flatMap(each -> Stream.of(each.ignoredKernelErrors()))
                .toList();
        return new TestPlan(
                Internals.ACCESS.spec(config).with(draft -> draft.ignoredKernelErrors = ignored),
                nearestFirst.stream()
                        .map(each -> List.of(each.backends()))
                        .filter(list -> !list.isEmpty())
                        .toList(),
                nearestFirst.stream().allMatch(GpuProfiled::failOnKernelErrors));
    }

    private void requireValid() {
        Validation.ofValues(spec).throwErrors();
        spec.ignoredKernelErrors().forEach(TestPlan::requirePattern);
        List<String> known = Backend.labels();
        backendLists.stream()
                .flatMap(List::stream)
                .filter(name -> !known.contains(name))
                .forEach(name -> {
                    throw new ExtensionConfigurationException(
                            "Unknown back end \"" + name + "\" in @GpuProfiled." + Nearest.hintOrAll(name, known));
                });
    }

    private static void requirePattern(String pattern) {
        try {
            Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw new ExtensionConfigurationException(
                    "\"" + pattern + "\" in ignoredKernelErrors of @GpuProfiled is not a regular expression: "
                            + e.getDescription() + ". Write KERNEL: KIND, such as \"RGB2HSV: out-of-bounds read\".",
                    e);
        }
    }

    /** Why the test is skipped, if it is. */
    Optional<String> whySkipped(boolean readsProfile) {
        Settings settings = Settings.current();
        if (!settings.enabled()) {
            return readsProfile
                    ? Optional.of("It reads a GPU profile, and gpuprof.enabled is false.")
                    : Optional.empty();
        }
        Backends backends = Backends.get();
        Optional<String> unavailable = backends.unavailable();
        if (unavailable.isPresent()) {
            return settings.failsWhenUnavailable() ? Optional.empty() : unavailable;
        }
        List<String> inUse = backends.usable().stream()
                .map(report -> report.backend().label())
                .toList();
        for (List<String> wanted : backendLists) {
            if (Collections.disjoint(wanted, inUse)) {
                return Optional.of("It runs only on " + String.join(" or ", wanted) + ", and this run uses "
                        + String.join(" and ", inUse) + ".");
            }
        }
        List<Validation.Finding> findings = Validation.of(spec).findings();
        return findings.stream().anyMatch(Validation.Finding::isError)
                ? Optional.empty()
                : findings.stream()
                        .filter(Validation.Finding::isMissingCounter)
                        .map(Validation.Finding::message)
                        .findFirst();
    }

    // JUnit's own search stops at the first hit, but counters add up.
    private static void collect(
            @Nullable AnnotatedElement element, Set<AnnotatedElement> visited, List<GpuProfiled> found) {
        if (element == null || !visited.add(element)) {
            return;
        }
        Stream.ofNullable(element.getDeclaredAnnotation(GpuProfiled.class)).forEach(found::add);
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            collect(annotation.annotationType(), visited, found);
        }
        if (element instanceof Class<?> type) {
            Arrays.stream(type.getInterfaces()).forEach(each -> collect(each, visited, found));
            collect(type.getSuperclass(), visited, found);
        }
    }

    private static GpuConfig narrow(GpuConfig outer, GpuProfiled by) {
        GpuConfig config = by.domains().length > 0 ? outer.withDomains(by.domains()) : outer;
        config = by.apiFunctions().length > 0 ? config.withApiFunctions(by.apiFunctions()) : config;
        config = by.kernels().isEmpty() ? config : config.withKernelFilter(by.kernels());
        config = by.launchIds().length > 0 ? config.withLaunchIds(by.launchIds()) : config;
        config = by.device() != -1 ? config.withDevice(by.device()) : config;
        long[] range = by.launchRange();
        return switch (range.length) {
            case 0 -> config;
            case 1 -> config.withLaunchRange(range[0], Long.MAX_VALUE);
            case 2 -> config.withLaunchRange(range[0], range[1]);
            default ->
                throw new ExtensionConfigurationException("@GpuProfiled has launchRange " + Arrays.toString(range)
                        + ". Give {first, last}, or use launchIds for a list.");
        };
    }
}
