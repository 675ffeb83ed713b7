/** A profiled test's life, on any framework: its id, its recording, its outcome and its results file. */
@NullMarked
package dev.gpuprof.internal.life;

import org.jspecify.annotations.NullMarked;
