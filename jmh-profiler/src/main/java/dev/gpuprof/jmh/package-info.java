/** Adds GPU measurements to JMH benchmarks. Start at {@link dev.gpuprof.jmh.GpuProfiler}. */
@NullMarked
package dev.gpuprof.jmh;

import org.jspecify.annotations.NullMarked;
