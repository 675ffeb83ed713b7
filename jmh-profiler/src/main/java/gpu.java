import dev.gpuprof.jmh.GpuProfiler;
import org.jspecify.annotations.NullMarked;
import org.openjdk.jmh.profile.ProfilerException;

/**
 * Gives {@link GpuProfiler} the short name that {@code -prof gpu} needs. JMH has no aliases, and looks a profiler up by
 * the name of its class.
 */
@NullMarked
@SuppressWarnings("DefaultPackage")
public final class gpu extends GpuProfiler {
    /** Creates the profiler for a plain {@code -prof gpu}. */
    public gpu() {}

    /**
     * Creates the profiler for {@code -prof gpu:OPTIONS}.
     *
     * @throws ProfilerException in the same cases as {@link GpuProfiler#GpuProfiler(String)}
     */
    public gpu(String options) throws ProfilerException {
        super(options);
    }
}
