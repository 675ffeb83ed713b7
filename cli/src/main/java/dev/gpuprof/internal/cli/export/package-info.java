/** Writes results in other services' formats. */
@NullMarked
package dev.gpuprof.internal.cli.export;

import org.jspecify.annotations.NullMarked;
