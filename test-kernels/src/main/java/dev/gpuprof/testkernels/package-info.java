/** Kernels with known answers, their launchers, and other help for gpuprof's own tests. */
@NullMarked
package dev.gpuprof.testkernels;

import org.jspecify.annotations.NullMarked;
