/** What JUnit loads for {@code @GpuProfiled}. It must not use AssertJ, which is optional. */
@NullMarked
package dev.gpuprof.internal.junit;

import org.jspecify.annotations.NullMarked;
