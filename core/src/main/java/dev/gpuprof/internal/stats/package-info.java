/** Statistics for times that were taken in alternating turns. */
@NullMarked
package dev.gpuprof.internal.stats;

import org.jspecify.annotations.NullMarked;
