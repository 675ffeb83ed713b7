package dev.gpuprof.junit;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.internal.Internals;
import dev.gpuprof.internal.config.Validation;
import dev.gpuprof.internal.recording.Session;
import dev.gpuprof.internal.settings.Setting;
import dev.gpuprof.internal.settings.Settings;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Connects {@link GpuProfiled} to JUnit's life cycle. */
final class GpuProfiledExtension
        implements ExecutionCondition,
                BeforeEachCallback,
                InvocationInterceptor,
                AfterTestExecutionCallback,
                ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(GpuProfiled.class);

    /** A parameter is resolved before its test starts, and once for all of a factory's tests. */
    private static final class Latest {
        volatile @Nullable ProfiledTest test;

        Session session() {
            ProfiledTest current = test;
            if (current == null) {
                throw new GpuProfilingException("The recording is not open yet: it covers only the body of a test. "
                        + "Use it there, or start your own with GpuRecording.start.");
            }
            return current.session();
        }
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        readConfigurationParameters(context);
        boolean readsProfile = context.getTestMethod()
                .map(method -> List.of(method.getParameterTypes()).contains(GpuRecording.class))
                .orElse(false);
        try {
            return TestPlan.of(context)
                    .whySkipped(readsProfile)
                    .map(ConditionEvaluationResult::disabled)
                    .orElse(ConditionEvaluationResult.enabled("gpuprof has no reason to skip"));
        } catch (RuntimeException e) {
            return ConditionEvaluationResult.enabled("each test will fail in beforeEach: " + e.getMessage());
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        TestPlan plan = TestPlan.of(context);
        plan.whySkipped(false);
        if (Settings.current().enabled()) {
            Validation.of(plan.spec()).throwErrors();
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == GpuRecording.class;
    }

    @Override
    public GpuRecording resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return Internals.ACCESS.recording(latest(context)::session);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> body, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        profile(body, context, null);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> body, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        profile(body, context, call.getArguments());
    }

    @Override
    public void interceptDynamicTest(Invocation<Void> body, DynamicTestInvocationContext call, ExtensionContext context)
            throws Throwable {
        profile(body, context, null);
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
        ProfiledTest test = latest(context).test;
        if (test != null) {
            test.finish(context.getExecutionException().orElse(null));
        }
    }

    private static void profile(Invocation<Void> body, ExtensionContext context, @Nullable List<Object> arguments)
            throws Throwable {
        if (!Settings.current().enabled()) {
            body.proceed();
            return;
        }
        ProfiledTest test = new ProfiledTest(context, TestNames.of(context, arguments));
        latest(context).test = test;
        try {
            body.proceed();
        } catch (Throwable failure) {
            test.finish(failure);
            throw failure;
        }
        test.finish(null);
    }

    private static Latest latest(ExtensionContext context) {
        return context.getStore(NAMESPACE).getOrComputeIfAbsent(Latest.class, key -> new Latest(), Latest.class);
    }

    // The listener has done this already, unless it was switched off; only it can see misspelt keys.
    private static void readConfigurationParameters(ExtensionContext context) {
        Set<String> keys = new HashSet<>(Settings.configurationParameters().keySet());
        Arrays.stream(Setting.values()).map(Setting::key).forEach(keys::add);
        Settings.useConfigurationParameters(keys, context::getConfigurationParameter);
    }
}
