/** The doctor command: what works on this machine, and how to fix the rest. */
@NullMarked
package dev.gpuprof.internal.cli.doctor;

import org.jspecify.annotations.NullMarked;
