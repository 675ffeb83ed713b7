package dev.gpuprof.contract.rocprofiler;

import com.sun.jna.NativeLibrary;
import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuConfig;
import dev.gpuprof.GpuDomain;
import dev.gpuprof.GpuProfile;
import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.GpuRecording;
import dev.gpuprof.internal.backend.Probe;
import dev.gpuprof.internal.settings.Backend;
import dev.gpuprof.internal.settings.Settings;
import dev.gpuprof.internal.shim.NativeFiles;
import dev.gpuprof.testkernels.Cl;
import java.util.List;

/** Records a launch in a child JVM, and prints what it read or why it could not. The argument adds a twist. */
final class Scenario {
    private static final String VALU = "rocprofiler:SQ_INSTS_VALU";

    private Scenario() {}

    public static void main(String[] arguments) {
        try {
            System.out.println("read " + run(arguments[0]));
        } catch (GpuProfilingException e) {
            System.out.println(e.getMessage());
        }
    }

    private static Object run(String twist) {
        GpuConfig plain = GpuConfig.defaults();
        return switch (twist) {
            case "launches" -> record(plain).launches();
            case "counter" -> record(plain.plusCounters(VALU)).counter(VALU);
            case "hitRate" -> record(plain.plusCounters("l2.hitRate")).ratio("l2.hitRate");
            case "calls" -> record(plain.plusDomains(GpuDomain.API)).apiCalls("hipLaunchKernel");
            case "late" -> {
                FakeRocm.launch("early");
                yield record(plain).launches();
            }
            case "lateWithRegister" -> {
                FakeRocm.launch("early");
                yield run("withRegister");
            }
            case "withRegister" -> {
                NativeLibrary register = NativeLibrary.getInstance(FakeRocm.runtime("librocprofiler-register.so.0"));
                long launches = record(plain).launches();
                register.close();
                yield launches;
            }
            case "finalized" -> afterTheSdkHasEnded();
            case "besideOpenCl" -> besideOpenCl();
            case "openClAlone" -> {
                try (GpuRecording recording = GpuRecording.start(plain)) {
                    FakeRocm.call("libamdocl64.so", "fake_opencl_work");
                    yield recording.profile().kernel("fromOpenCl").launches();
                }
            }
            case "prove" ->
                new Probe(NativeFiles.extract(Settings.current()), Settings.current())
                        .run(Backend.ROCPROFILER, List.of("prove=1"))
                        .unavailable()
                        .orElse("no complaint");
            default -> throw new IllegalArgumentException(twist);
        };
    }

    private static GpuProfile record(GpuConfig config) {
        try (GpuRecording recording = GpuRecording.start(config)) {
            FakeRocm.launch("increment");
            return recording.profile();
        }
    }

    private static long afterTheSdkHasEnded() {
        record(GpuConfig.defaults());
        FakeRocm.askSdk("fake_sdk_finalize");
        return record(GpuConfig.defaults().plusCounters(VALU)).launches();
    }

    /** PoCL stands for the upper half of AMD's OpenCL, and the fake for what it does on HSA. */
    private static List<String> besideOpenCl() {
        try (GpuRecording recording = GpuRecording.start(GpuConfig.defaults());
                Cl cl = new Cl()) {
            cl.launch(cl.kernel("increment", cl.buffer(65_536)));
            FakeRocm.call("libamdocl64.so", "fake_opencl_work");
            FakeRocm.launch("fromHip");
            return recording.profile().activities().stream()
                    .filter(activity -> activity.kind() == GpuActivity.Kind.KERNEL
                            || activity.name().startsWith("hsa_"))
                    .map(GpuActivity::name)
                    .sorted()
                    .toList();
        }
    }
}
