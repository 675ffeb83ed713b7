import dev.gpuprof.jmh.GpuProfiler;
import org.jspecify.annotations.NullMarked;
import org.openjdk.jmh.profile.ProfilerException;

/** Makes {@code -prof gpu} work: JMH has no aliases, and looks a profiler up by its class name. */
@NullMarked
@SuppressWarnings("DefaultPackage")
public final class gpu extends GpuProfiler {
    public gpu() {}

    public gpu(String options) throws ProfilerException {
        super(options);
    }
}
