package dev.gpuprof.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuRecording;
import java.io.PrintWriter;
import java.util.List;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs {@link Contract}, or the named test classes, and then exits with a recording open and work in flight. */
public final class ContractRunner {
    private ContractRunner() {}

    public static void main(String[] classes) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (String name : classes.length > 0 ? List.of(classes) : List.of(Contract.class.getName())) {
            request.selectors(DiscoverySelectors.selectClass(name));
        }
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(request.build(), listener);
        TestExecutionSummary summary = listener.getSummary();
        summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 12);
        System.out.println(
                "contract: " + summary.getTestsSucceededCount() + " of " + summary.getTestsFoundCount() + " passed");
        boolean passed =
                summary.getTotalFailureCount() == 0 && summary.getTestsSucceededCount() == summary.getTestsFoundCount();
        if (passed) {
            GpuRecording.start(GpuConfig.defaults());
            Workload device = Workload.create();
            for (int i = 0; i < 100; i++) {
                device.launch("spin");
            }
        }
        System.exit(passed ? 0 : 1);
    }
}
