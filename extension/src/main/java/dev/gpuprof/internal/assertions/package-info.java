/** Assertion classes that AssertJ must be able to subclass, but users need not name. */
@NullMarked
package dev.gpuprof.internal.assertions;

import org.jspecify.annotations.NullMarked;
