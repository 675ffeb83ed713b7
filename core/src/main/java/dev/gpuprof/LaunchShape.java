package dev.gpuprof;

import dev.gpuprof.internal.profile.Shape;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The sizes of a kernel launch. Each list has three elements: the sizes in x, y and z. */
public final class LaunchShape {
    private final Shape shape;

    LaunchShape(Shape shape) {
        this.shape = shape;
    }

    /** Returns the number of work-items (threads) of the whole launch. On CUDA, that is the grid times the block. */
    public List<Long> globalSize() {
        return shape.globalSize();
    }

    /**
     * Returns the number of work-items in one work-group (block). It is empty if the program left the choice to the
     * driver, which does not report what it chose.
     */
    public Optional<List<Long>> localSize() {
        return shape.localSize().isEmpty() ? Optional.empty() : Optional.of(shape.localSize());
    }

    /** Returns the number of registers that each work-item uses, if the back end reports it. */
    public OptionalInt registers() {
        return shape.registers() == 0 ? OptionalInt.empty() : OptionalInt.of(shape.registers());
    }

    /** Returns the bytes of shared memory that each work-group uses, if the back end reports them. */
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
