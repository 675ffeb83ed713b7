package dev.gpuprof.contract.mspti;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuRecording;

/** Prints why a recording cannot start. */
final class SetUpReport {
    private SetUpReport() {}

    public static void main(String[] arguments) {
        System.out.println(
                catchThrowable(() -> GpuRecording.start(GpuConfig.defaults())).getMessage());
    }
}
