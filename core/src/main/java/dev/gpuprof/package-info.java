/** Records what a program does on a GPU. Start at {@link dev.gpuprof.GpuRecording}. */
@NullMarked
package dev.gpuprof;

import org.jspecify.annotations.NullMarked;
