/** Lets two builds of the same JMH benchmarks take turns on the device. */
@NullMarked
package dev.gpuprof.internal.cli.duel;

import org.jspecify.annotations.NullMarked;
