/** Writes files safely, and reads those that people edit. */
@NullMarked
package dev.gpuprof.internal.files;

import org.jspecify.annotations.NullMarked;
