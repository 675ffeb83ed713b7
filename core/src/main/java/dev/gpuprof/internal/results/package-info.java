/** The results file. */
@NullMarked
package dev.gpuprof.internal.results;

import org.jspecify.annotations.NullMarked;
