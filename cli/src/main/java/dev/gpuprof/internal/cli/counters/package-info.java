/** The counters command. */
@NullMarked
package dev.gpuprof.internal.cli.counters;

import org.jspecify.annotations.NullMarked;
