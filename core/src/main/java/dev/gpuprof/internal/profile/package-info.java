/** Folds records into totals, and decides which totals count as measured. */
@NullMarked
package dev.gpuprof.internal.profile;

import org.jspecify.annotations.NullMarked;
