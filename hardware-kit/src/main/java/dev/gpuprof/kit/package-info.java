/** The program that checks gpuprof on a GPU host; scripts/hardware-kit packs it. */
@NullMarked
package dev.gpuprof.kit;

import org.jspecify.annotations.NullMarked;
