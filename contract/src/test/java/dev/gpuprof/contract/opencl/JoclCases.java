package dev.gpuprof.contract.opencl;

import dev.gpuprof.contract.PinnedArrayCases;
import dev.gpuprof.testkernels.Cl;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

class JoclCases extends PinnedArrayCases {
    private final Cl cl = new Cl();
    private final cl_mem data = cl.buffer(256);
    private final cl_kernel[] kernels = {cl.kernel("increment", data), cl.kernel("spin", data, 1)};
    private final Pointer host = Pointer.to(new byte[16]);
    private final long[] items = {64};

    @Override
    protected void submit() {
        CL.clEnqueueWriteBuffer(cl.queue, data, true, 0, 16, host, 0, null, null);
        for (cl_kernel kernel : kernels) {
            CL.clEnqueueNDRangeKernel(cl.queue, kernel, 1, null, items, items, 0, null, null);
        }
    }
}
