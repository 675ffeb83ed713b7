package dev.gpuprof.junit;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuRecording;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/**
 * Records what each test's body does on the GPU, and writes its results file. A test can take the open
 * {@link GpuRecording} as a parameter.
 *
 * <p>It works on methods, classes, superclasses, enclosing classes and other annotations. Where several apply, counters
 * and {@link #plusDomains} add up, every {@link #backends} list must hold, and otherwise the nearest value wins.
 *
 * <p>A recording sees the whole process, so the test's top-level class runs alone when tests run in parallel.
 *
 * <p>Without a usable back end, or a counter that is asked for, the test is skipped; on CI it fails. The setting
 * {@code gpuprof.unavailable} overrides both.
 */
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ExtendWith(GpuProfiledExtension.class)
@ResourceLock(Resources.GLOBAL)
public @interface GpuProfiled {
    /** See {@link GpuConfig#plusCounters}. */
    String[] counters() default {};

    /** Skips the test unless one of these back ends is in use. */
    String[] backends() default {};

    /** See {@link GpuConfig#withDomains}. */
    GpuDomain[] domains() default {};

    /** See {@link GpuConfig#plusDomains}. */
    GpuDomain[] plusDomains() default {};

    /** See {@link GpuConfig#withApiFunctions}. */
    String[] apiFunctions() default {};

    /** See {@link GpuConfig#withKernelFilter}. */
    String kernels() default "";

    /** The first and the last launch; see {@link GpuConfig#withLaunchRange}. One number leaves the end open. */
    long[] launchRange() default {};

    /** See {@link GpuConfig#withLaunchIds}. */
    long[] launchIds() default {};

    /** See {@link GpuConfig#withDevice}; -1 means all. */
    int device() default -1;

    /** Whether a bug that the simulator finds in a kernel fails the test. Any false turns it off. */
    boolean failOnKernelErrors() default true;
}
