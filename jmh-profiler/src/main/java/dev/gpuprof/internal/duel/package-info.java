/** What runs inside the two JVMs of {@code gpuprof duel}. */
@NullMarked
package dev.gpuprof.internal.duel;

import org.jspecify.annotations.NullMarked;
