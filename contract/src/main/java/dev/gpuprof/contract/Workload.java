package dev.gpuprof.contract;

import dev.gpuprof.GpuDomain;
import java.util.OptionalLong;
import java.util.Set;

/** What the contract suite does to a device, in one vendor's terms. The property test.workload names the class. */
public interface Workload extends AutoCloseable {
    static Workload create() {
        try {
            return Class.forName(System.getProperty("test.workload"))
                    .asSubclass(Workload.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Launches "increment" or "spin" and does not wait. Any thread may call it. */
    void launch(String kernel);

    /** Launches an "increment" that cannot end until the result is run. */
    Runnable launchBlocked();

    /** Copies up to 65,536 bytes. */
    void copyToDevice(int bytes);

    void copyFromDevice(int bytes);

    void fill(int bytes);

    /** Returns what releases it. */
    Runnable allocate(int bytes);

    void finish();

    /** The API function that {@link #launch} calls once. */
    String launchFunction();

    /** The work-items of one {@link #launch}; empty if the vendor does not tell. */
    default OptionalLong workItems() {
        return OptionalLong.of(64);
    }

    /** Stated by hand, so that the suite does not take the back end's word for it. */
    Set<GpuDomain> fullyObserved();

    default boolean hasTimes() {
        return true;
    }

    /** Whether listeners hear {@link #launchFunction}. A back end that sees API calls only in part may still call them. */
    default boolean callsListeners() {
        return true;
    }

    default boolean hasReturnCodes() {
        return true;
    }

    @Override
    void close();
}
