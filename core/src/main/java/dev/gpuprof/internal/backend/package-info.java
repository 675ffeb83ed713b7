/** Arms the back ends, and finds out what each can do. */
@NullMarked
package dev.gpuprof.internal.backend;

import org.jspecify.annotations.NullMarked;
