package dev.gpuprof;

import dev.gpuprof.internal.profile.Shape;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The sizes of a launch, each as x, y and z. */
public final class LaunchShape {
    private final Shape shape;

    LaunchShape(Shape shape) {
        this.shape = shape;
    }

    /** The work-items (threads) of the whole launch: on CUDA, the grid times the block. */
    public List<Long> globalSize() {
        return shape.globalSize();
    }

    /** The work-items of one group (block). Empty if the driver chose, which it does not tell. */
    public Optional<List<Long>> localSize() {
        return shape.localSize().isEmpty() ? Optional.empty() : Optional.of(shape.localSize());
    }

    /** Registers for each work-item, if the back end tells. */
    public OptionalInt registers() {
        return shape.registers() == 0 ? OptionalInt.empty() : OptionalInt.of(shape.registers());
    }

    /** Shared memory for each group, if the back end tells. */
    public OptionalInt sharedBytes() {
        return shape.registers() == 0 ? OptionalInt.empty() : OptionalInt.of(shape.sharedBytes());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LaunchShape that && shape.equals(that.shape);
    }

    @Override
    public int hashCode() {
        return shape.hashCode();
    }

    @Override
    public String toString() {
        return shape.toString();
    }
}
