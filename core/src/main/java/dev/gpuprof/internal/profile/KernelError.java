package dev.gpuprof.internal.profile;

import dev.gpuprof.internal.shim.Names;
import dev.gpuprof.internal.shim.RecordView;
import java.util.Optional;

/** A bug that the simulator found. A race on two lines has both. */
public record KernelError(String kernel, String what, SourceLine line, Optional<SourceLine> otherLine) {
    static KernelError of(RecordView record) {
        return new KernelError(
                Names.text(record.name()),
                Names.text(record.detail()),
                new SourceLine(record.source(), record.status()),
                record.amount() == 0
                        ? Optional.empty()
                        : Optional.of(new SourceLine(record.source(), (int) record.amount())));
    }

    @Override
    public String toString() {
        return what + " in kernel \"" + kernel + "\"\n    at " + line
                + otherLine.map(other -> "\n    and " + other).orElse("");
    }
}
