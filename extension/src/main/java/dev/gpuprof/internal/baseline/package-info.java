/** Baseline files, and comparing a profile with one. */
@NullMarked
package dev.gpuprof.internal.baseline;

import org.jspecify.annotations.NullMarked;
