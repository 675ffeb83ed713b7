/** Nothing here or below is API: it can change in any release. */
@NullMarked
package dev.gpuprof.internal;

import org.jspecify.annotations.NullMarked;
