/** The report command: one HTML page, and the findings on it. */
@NullMarked
package dev.gpuprof.internal.cli.report;

import org.jspecify.annotations.NullMarked;
