/** The life cycle of recordings, and the thread that drains them. */
@NullMarked
package dev.gpuprof.internal.recording;

import org.jspecify.annotations.NullMarked;
