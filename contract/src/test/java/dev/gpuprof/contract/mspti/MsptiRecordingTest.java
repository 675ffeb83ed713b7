package dev.gpuprof.contract.mspti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gpuprof.testkernels.ChildJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@link Scenarios}, several to a JVM where none spoils it for the next. */
class MsptiRecordingTest {
    @ParameterizedTest
    @ValueSource(strings = {"8.3", "26.0", "26.1"})
    void recordsEveryKindWhenPreloaded(String generation) {
        FakeToolkit.of(generation)
                .preloaded(true)
                .passes(
                        "countsAndTimesKernels",
                        "givesEachBlockExactlyItsOwnKernels",
                        "keepsARegionToItsThread",
                        "readsWhileAnotherThreadKeepsLaunching",
                        "recordsMemoryWithoutTimes",
                        "recordsCollectives",
                        "recordsMarkers",
                        "marksHcclCallsWithoutCountingTheirBytesTwice",
                        "tellsListenersOfRuntimeAndHcclCalls",
                        "countsKernelsButNoZeroCopiesPastTheHooks",
                        "ignoresTheApplicationsOwnExternalIds");
    }

    @Test
    void recordsWhatItCanWithoutAPreload() {
        FakeToolkit.of("26.1")
                .passes(
                        "countsAndTimesKernels",
                        "givesEachBlockExactlyItsOwnKernels",
                        "keepsARegionToItsThread",
                        "keepsTheRegionsOfBusyThreadsApart",
                        "recordsCollectives",
                        "recordsMarkers",
                        "recordsApiCallsFromActivities",
                        "refusesWhatNeedsThePreload",
                        "offersNoCounters",
                        "refusesARegionOpenedBeforeTheRecording",
                        "refusesAnUnknownDataType");
    }

    @Test
    void followsARegionWithoutApiRecordsThroughTheHooks() {
        FakeToolkit.of("8.3")
                .preloaded(true)
                .with("noOperators")
                .passes("keepsARegionToItsThread", "refusesToGuessBetweenRegions");
    }

    @Test
    void seesCopiesWithoutAPreloadInTheLaterGeneration() {
        FakeToolkit.of("later").passes("seesCopiesPastTheHooks", "reportsDroppedRecords");
    }

    @Test
    void asksTheDriverOfThe950ForItsRecords() {
        FakeToolkit.of("26.1").with("chip=15").passes("countsAndTimesKernels");
    }

    @Test
    void passesNoLimitWhenMsptiSucceedsWithoutData() {
        FakeToolkit.of("26.1").with("silent").passes("failsATimeLimitWithoutKernels");
    }

    @Test
    void withholdsImplausibleTimes() {
        FakeToolkit.of("26.1").with("rawTicks").passes("countsKernelsWithoutTimes");
    }

    @Test
    void survivesLostAndUnexpectedRecords() {
        FakeToolkit.of("26.1")
                .preloaded(true)
                .passes(
                        "failsOnlyTheRecordingThatLostAKernel",
                        "reportsAnUnreadableBuffer",
                        "refusesGraphReplays",
                        "keepsUpBetweenRecordings",
                        "noticesThatRecordsWereSwitchedOff");
    }

    @Test
    void noticesReplacedBufferCallbacks() {
        FakeToolkit.of("26.0").passes("noticesReplacedBufferCallbacks");
    }

    @Test
    void countsKernelsThatWereRegisteredBeforeItWasLoaded() {
        FakeToolkit.of("26.1").passes("countsUnnamedKernels");
    }

    @Test
    void refusesWhen83CannotKnowTheDevice() {
        FakeToolkit.of("8.3").preloaded(true).passes("refusesWhenTheDeviceWasSetPastTheHooks");
    }

    @Test
    void mapsVisibleDevices() {
        ChildJvm jvm = FakeToolkit.of("26.1")
                .preloaded(true)
                .with("devices=4")
                .jvm("putsKernelsAndCopiesOnTheSameDevice")
                .variable("ASCEND_RT_VISIBLE_DEVICES", "1,3");

        assertThat(jvm.run().succeeded()).isEmpty();
    }

    // The fake aborts a process that exits while subscribed.
    @Test
    void unsubscribesEvenIfNoShutdownHookRuns() {
        FakeToolkit.of("26.1").passes("haltsWithWorkInFlight");
    }
}
