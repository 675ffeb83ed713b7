/** The benchmarks behind docs/performance.md; scripts/benchmark runs them. */
@NullMarked
package dev.gpuprof.benchmarks;

import org.jspecify.annotations.NullMarked;
