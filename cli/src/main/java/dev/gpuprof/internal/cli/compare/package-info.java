/** Reads sets of results, and compares two. */
@NullMarked
package dev.gpuprof.internal.cli.compare;

import org.jspecify.annotations.NullMarked;
