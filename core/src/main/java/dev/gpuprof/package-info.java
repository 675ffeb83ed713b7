/**
 * Records what a program does on a GPU: its kernel launches, copies, allocations and counters.
 *
 * <p>A {@link dev.gpuprof.GpuConfig} says what to record, a {@link dev.gpuprof.GpuRecording} records it, and a
 * {@link dev.gpuprof.GpuProfile} holds the result. The program needs no change, because gpuprof watches the driver. The
 * part of gpuprof that watches one kind of driver is called a <i>back end</i>; the system property
 * {@code gpuprof.backend} chooses among them.
 *
 * <p>A value that was not measured is never reported as zero. Reading it throws a
 * {@link dev.gpuprof.GpuProfilingException} that gives the reason.
 */
@NullMarked
package dev.gpuprof;

import org.jspecify.annotations.NullMarked;
