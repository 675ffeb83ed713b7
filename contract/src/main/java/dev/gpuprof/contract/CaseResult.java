package dev.gpuprof.contract;

import java.io.Serializable;

/**
 * Where one case stands. A class or a parameterized method has a result too, which matters only if it is a failure.
 *
 * @param failure why it has not passed; empty once it has
 */
record CaseResult(String id, String name, boolean isCase, String failure) implements Serializable {
    boolean passed() {
        return failure.isEmpty();
    }
}
