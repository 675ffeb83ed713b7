package dev.gpuprof.internal.junit;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.backend.Backends;
import dev.gpuprof.internal.results.Leftovers;
import dev.gpuprof.internal.results.ResultFile;
import dev.gpuprof.internal.results.Runs;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.internal.settings.Settings;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/** Arms gpuprof when discovery starts: before any test class, profiled or not, can start a driver. */
public final class ArmingListener implements LauncherDiscoveryListener {
    /** For the service loader. */
    public ArmingListener() {}

    @Override
    public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
        ConfigurationParameters parameters = request.getConfigurationParameters();
        Settings.useConfigurationParameters(parameters.keySet(), parameters::get);
        try {
            Backends.get();
            // A build that goes on to measure nothing must not inherit an earlier one's results.
            Settings settings = Settings.current();
            Leftovers.note(
                    settings.resultsDir(),
                    ResultFile.TEST,
                    Backend.isSimulator(settings.backend()),
                    Runs.now(settings.resultsDir(), Runs.started()));
        } catch (GpuProfilingException e) {
            // Each profiled test fails with this error. The others need not.
        }
    }
}
