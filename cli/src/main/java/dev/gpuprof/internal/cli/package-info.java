/** The gpuprof command. Its flags and exit codes are API; its classes are not. */
@NullMarked
package dev.gpuprof.internal.cli;

import org.jspecify.annotations.NullMarked;
