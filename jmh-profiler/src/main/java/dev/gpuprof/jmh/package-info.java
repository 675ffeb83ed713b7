/** The JMH profiler: pass {@code -prof gpu}, or add {@link dev.gpuprof.jmh.GpuProfiler}. */
@NullMarked
package dev.gpuprof.jmh;

import org.jspecify.annotations.NullMarked;
