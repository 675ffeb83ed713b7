/** The {@code gpuprof.*} settings. */
@NullMarked
package dev.gpuprof.internal.settings;

import org.jspecify.annotations.NullMarked;
