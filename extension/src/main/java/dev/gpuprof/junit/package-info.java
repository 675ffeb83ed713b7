/** The JUnit Jupiter extension: see {@link dev.gpuprof.junit.GpuProfiled}. */
@NullMarked
package dev.gpuprof.junit;

import org.jspecify.annotations.NullMarked;
