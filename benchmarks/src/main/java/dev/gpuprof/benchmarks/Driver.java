package dev.gpuprof.benchmarks;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.IdleDriver;
import dev.gpuprof.testkernels.LaunchLoop;
import dev.gpuprof.testkernels.Needs;
import java.util.function.LongConsumer;

/** A driver that ends launches after their calls, as a GPU's does. Native code launches on it, and waits every 100. */
enum Driver {
    POCL(50_000) {
        @Override
        ChildJvm setUp(ChildJvm jvm) {
            return jvm.variable("POCL_DEVICES", "pthread").variable("POCL_MAX_PTHREAD_COUNT", 1);
        }

        @Override
        LongConsumer openQueue(Use use) {
            LaunchLoop loop = new LaunchLoop(use.isByHand());
            return launches -> loop.run(launches, 100);
        }
    },

    /** It runs nothing, so there is nothing to time by hand. */
    IDLE(180_000) {
        @Override
        ChildJvm setUp(ChildJvm jvm) {
            return jvm;
        }

        @Override
        LongConsumer openQueue(Use use) {
            return use.loadsGpuprof()
                    ? launches -> IdleDriver.launch(launches, false)
                    : IdleDriver::launchWithoutGpuprof;
        }
    },

    CUPTI(10_000) {
        @Override
        ChildJvm setUp(ChildJvm jvm) {
            return jvm.property("gpuprof.backend", "cupti")
                    .variable("FAKE_CUDA", "cupti=130001,driver=13000,")
                    .variable(
                            "LD_LIBRARY_PATH",
                            Needs.nativeTestFile("cupti/driver") + ":" + Needs.nativeTestFile("cupti/13"));
        }

        @Override
        LongConsumer openQueue(Use use) {
            Function loop = NativeLibrary.getInstance(
                            Needs.nativeTestFile("cupti/libcuda-loop.so").toString())
                    .getFunction("cuda_launch");
            return launches -> {
                int status = loop.invokeInt(new Object[] {launches, use.isByHand() ? 1 : 0});
                if (status != 0) {
                    throw new IllegalStateException("The fake CUDA driver returned " + status);
                }
            };
        }
    };

    /** Up to a fifth of a second's worth, and no more than the default buffer holds. */
    final int launchesPerTurn;

    Driver(int launchesPerTurn) {
        this.launchesPerTurn = launchesPerTurn;
    }

    abstract ChildJvm setUp(ChildJvm jvm);

    /** Returns what makes a number of launches on a queue that no other thread is using. */
    abstract LongConsumer openQueue(Use use);
}
