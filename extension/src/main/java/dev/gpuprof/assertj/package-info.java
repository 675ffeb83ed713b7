/** AssertJ assertions: see {@link dev.gpuprof.assertj.GpuAssertions}. */
@NullMarked
package dev.gpuprof.assertj;

import org.jspecify.annotations.NullMarked;
