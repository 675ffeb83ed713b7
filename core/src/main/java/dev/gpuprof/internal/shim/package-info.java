/** Loads the native library and mirrors its interface. */
@NullMarked
package dev.gpuprof.internal.shim;

import org.jspecify.annotations.NullMarked;
