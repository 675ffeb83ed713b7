package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.RecordView;
import dev.gpuprof.internal.text.Excerpt;
import java.util.Optional;

/** A bug that the simulator found. A race on two lines has both. */
public record KernelError(String kernel, String what, SourceLine line, Optional<SourceLine> otherLine) {
    static KernelError of(RecordView record) {
        return new KernelError(
                Names.text(record.name()),
                Names.text(record.detail()),
                SourceLine.of(record),
                record.amount() == 0
                        ? Optional.empty()
                        : Optional.of(
                                new SourceLine((int) (record.handle() >>> 32), (int) (record.amount() >>> 32), (int)
                                        record.amount())));
    }

    @Override
    public String toString() {
        return Excerpt.line(what) + " in kernel \"" + Excerpt.line(kernel) + "\"\n    at " + line
                + otherLine.map(other -> "\n    and " + other).orElse("");
    }
}
