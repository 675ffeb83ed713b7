/** Lays a result's events out on tracks, and writes them as a Chrome trace. */
@NullMarked
package dev.gpuprof.internal.cli.trace;

import org.jspecify.annotations.NullMarked;
