/** Provides AssertJ assertions on GPU profiles. Start at {@link dev.gpuprof.assertj.GpuAssertions}. */
@NullMarked
package dev.gpuprof.assertj;

import org.jspecify.annotations.NullMarked;
