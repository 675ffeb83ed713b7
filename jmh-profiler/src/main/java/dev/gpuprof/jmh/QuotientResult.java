package dev.gpuprof.jmh;

import java.util.Collection;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.Aggregator;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.Statistics;

/** A row that is no total: iterations are weighted by their denominators, and one without it does not count as zero. */
final class QuotientResult extends Result<QuotientResult> {
    private static final long serialVersionUID = 1L;

    private final double value;
    private final double weight;

    QuotientResult(String label, double value, double weight, String unit) {
        this(label, of(value), value, weight, unit);
    }

    private QuotientResult(String label, Statistics samples, double value, double weight, String unit) {
        super(ResultRole.SECONDARY, label, samples, unit, AggregationPolicy.AVG);
        this.value = value;
        this.weight = weight;
    }

    @Override
    public double getScore() {
        return value;
    }

    @Override
    protected Aggregator<QuotientResult> getThreadAggregator() {
        return QuotientResult::combine;
    }

    @Override
    protected Aggregator<QuotientResult> getIterationAggregator() {
        return QuotientResult::combine;
    }

    private static QuotientResult combine(Collection<QuotientResult> parts) {
        QuotientResult first = parts.iterator().next();
        double weight = parts.stream().mapToDouble(part -> part.weight).sum();
        return new QuotientResult(
                first.getLabel(),
                new ListStatistics(
                        parts.stream().mapToDouble(part -> part.value).toArray()),
                parts.stream().mapToDouble(part -> part.value * part.weight).sum() / weight,
                weight,
                first.getScoreUnit());
    }
}
