/** Records the GPU work of JUnit Jupiter tests. Start at {@link dev.gpuprof.junit.GpuProfiled}. */
@NullMarked
package dev.gpuprof.junit;

import org.jspecify.annotations.NullMarked;
