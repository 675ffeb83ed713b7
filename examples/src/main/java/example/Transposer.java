package example;

import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Transposes a square matrix whose side is a multiple of 32. */
public final class Transposer {
    private final OpenCl cl;
    private final int n;
    private final cl_kernel kernel;
    private final cl_mem in;
    private final cl_mem out;

    /** @param padded whether the tile has a spare column, which spreads a column over all banks */
    public Transposer(OpenCl cl, int n, boolean padded) {
        this.cl = cl;
        this.n = n;
        kernel = cl.kernel("transpose", padded ? "-DPADDING=1" : "-DPADDING=0");
        in = cl.upload(new float[n * n]);
        out = cl.upload(new float[n * n]);
    }

    public void run() {
        cl.launch(kernel, in, out, n, new long[] {n, n}, new long[] {32, 32});
    }
}
