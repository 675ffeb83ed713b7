package dev.gpuprof.junit;

import dev.gpuprof.testkernels.Cl;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** A queue in a static field, which the discovery listener alone makes visible. */
final class Shared {
    static final Cl CL = new Cl();
    static final cl_mem DATA = CL.buffer(4096);
    static final cl_kernel INCREMENT = CL.kernel("increment", DATA);
    static final cl_kernel SPIN = CL.kernel("spin", DATA, 1);

    private Shared() {}

    static void launch(int times) {
        for (int i = 0; i < times; i++) {
            CL.launch(INCREMENT);
        }
    }
}
