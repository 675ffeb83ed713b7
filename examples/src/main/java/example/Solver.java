package example;

import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** Lets heat flow along a rod that is hot at one end. */
public final class Solver {
    private final OpenCl cl;
    private final int n;
    private final cl_kernel relax;
    private cl_mem current;
    private cl_mem next;

    public Solver(OpenCl cl, int n) {
        this.cl = cl;
        this.n = n;
        float[] start = new float[n];
        start[0] = 100;
        relax = cl.kernel("relax", "-DPADDING=0");
        current = cl.upload(start);
        next = cl.upload(start);
    }

    /** The data stays on the device, and the host never waits. */
    public void solve(int steps) {
        for (int i = 0; i < steps; i++) {
            step();
        }
    }

    /** Gives the same result, but copies the whole rod to the host after each step to see how it is going. */
    public void solveWatchingProgress(int steps) {
        for (int i = 0; i < steps; i++) {
            step();
            if (Float.isNaN(temperatures()[1])) {
                throw new ArithmeticException("diverged");
            }
        }
    }

    public float[] temperatures() {
        return cl.download(current, n);
    }

    private void step() {
        cl.launch(relax, current, next, n, new long[] {n}, new long[] {64});
        cl_mem written = next;
        next = current;
        current = written;
    }
}
