package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.shim.RecordView;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The calls of one API function. */
public final class ApiTally {
    final int function;
    private long calls;
    private long nanos;
    private final Map<Integer, Long> failures = new TreeMap<>();

    ApiTally(int function) {
        this.function = function;
    }

    void add(RecordView call) {
        calls++;
        nanos += call.end() - call.start();
        if (call.status() != 0) {
            failures.merge(call.status(), 1L, Long::sum);
        }
    }

    ApiTally add(ApiTally other) {
        calls += other.calls;
        nanos += other.nanos;
        other.failures.forEach((code, count) -> failures.merge(code, count, Long::sum));
        return this;
    }

    public long calls() {
        return calls;
    }

    public long nanos() {
        return nanos;
    }

    public Map<Integer, Long> returnCodes() {
        Map<Integer, Long> codes = new TreeMap<>(failures);
        long successes =
                calls - failures.values().stream().mapToLong(Long::longValue).sum();
        if (successes > 0) {
            codes.put(0, successes);
        }
        return Collections.unmodifiableMap(codes);
    }
}
