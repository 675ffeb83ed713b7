/** What every back end must do, and the workloads that run it on a real driver. */
@NullMarked
package dev.gpuprof.contract;

import org.jspecify.annotations.NullMarked;
