/** Text for people: tables, units and suggestions. */
@NullMarked
package dev.gpuprof.internal.text;

import org.jspecify.annotations.NullMarked;
