/** A recording's configuration, and what can be wrong with it. */
@NullMarked
package dev.gpuprof.internal.config;

import org.jspecify.annotations.NullMarked;
