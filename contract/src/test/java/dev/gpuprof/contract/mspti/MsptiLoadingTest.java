package dev.gpuprof.contract.mspti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.testkernels.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever is wrong with the installation, the message says so and the JVM exits with 0. */
class MsptiLoadingTest {
    @TempDir
    Path folder;

    private static String refusal(ChildJvm jvm) {
        return jvm.run().succeeded();
    }

    @ParameterizedTest
    @CsvSource({
        "libmspti.so, Cannot load libmspti.so (",
        "libascendalog.so, MSPTI needs CANN's libascendalog.so (",
        "libprofapi.so, MSPTI needs CANN's libprofapi.so (",
        "libascend_hal.so, The Ascend driver cannot be used ("
    })
    void namesAMissingLibrary(String library, String message) throws IOException {
        assertThat(refusal(FakeToolkit.of("26.1").without(library, folder).jvm("printRefusal")))
                .startsWith("Cannot start recording: No GPU back end is usable.")
                .contains("mspti: " + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024  | none            | lacks msptiActivityFlushPeriod, msptiActivityPushExternalCorrelationId,
            8.3   | none            | MSPTI 8.3 sees no kernel unless it is preloaded. Start the JVM with LD_PRELOAD=/
            26.1  | devices=0       | No Ascend device was found.
            26.1  | chip=1          | MSPTI does not support this Ascend chip
            26.1  | subscribeThrows | MSPTI threw an exception (no function prof_channel_poll).
            26.1  | enable=999      | MSPTI failed in msptiActivityEnable with result 999: an internal error.
            later | version=270100  | This MSPTI has an unknown major version, 27.1.0.
            later | kernelSize=64   | records of kind 2 have 64 bytes, not 56.
            """)
    void refusesWhatItCannotTrust(String generation, String fault, String message) {
        assertThat(refusal(FakeToolkit.of(generation).with(fault).jvm("printRefusal")))
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "ASCEND_HOME_PATH, '', No Ascend CANN toolkit was found.",
        "ASCEND_RT_VISIBLE_DEVICES, 5, No Ascend device was found.",
        "PROFILER_SAMPLECONFIG, {}, CANN's own profiler is on (PROFILER_SAMPLECONFIG is set)"
    })
    void explainsTheEnvironment(String variable, String value, String message) {
        assertThat(refusal(FakeToolkit.of("26.1").jvm("printRefusal").variable(variable, value)))
                .contains(message);
    }

    @Test
    void doesNotTakeAMissingFileForAPreload() {
        ChildJvm jvm = FakeToolkit.of("26.1")
                .jvm("refusesWhatNeedsThePreload")
                .variable("LD_PRELOAD", folder.resolve("libmspti.so"));

        assertThat(jvm.run().succeeded()).isEmpty();
    }

    @Test
    void doesNotTakeALateLoadForAPreload() {
        FakeToolkit.of("26.1").passes("refusesHooksWithoutAPreload");
    }

    @Test
    void waitsForAnotherSubscriberToLeave() {
        FakeToolkit.of("26.1").passes("startsOnceTheOtherSubscriberHasLeft");
    }

    @Test
    void isFoundByAutoAndNeedsNoVersion() {
        ChildJvm jvm = FakeToolkit.of("later").with("version=0").jvm("countsAndTimesKernels");

        assertThat(jvm.property("gpuprof.backend", "auto").run().succeeded()).isEmpty();
    }
}
