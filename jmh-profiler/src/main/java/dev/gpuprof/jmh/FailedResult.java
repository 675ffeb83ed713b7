package dev.gpuprof.jmh;

import dev.gpuprof.GpuProfilingException;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.Aggregator;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ResultRole;

/**
 * Ends a run with -f 0 in an error. JMH catches whatever is thrown while a benchmark runs, and still exits with 0. So
 * this row reads NaN until then, and throws when the run's results are reported.
 */
final class FailedResult extends Result<FailedResult> {
    private static final long serialVersionUID = 1L;

    private final String failure;

    FailedResult(String failure) {
        super(ResultRole.SECONDARY, "gpu", of(Double.NaN), "---", AggregationPolicy.AVG);
        this.failure = failure;
    }

    @Override
    public double getScore() {
        boolean wouldBeCaught = StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("doSingle")));
        if (!wouldBeCaught) {
            throw new GpuProfilingException("-prof gpu failed. " + failure);
        }
        return Double.NaN;
    }

    @Override
    protected Aggregator<FailedResult> getThreadAggregator() {
        return results -> this;
    }

    @Override
    protected Aggregator<FailedResult> getIterationAggregator() {
        return results -> this;
    }
}
