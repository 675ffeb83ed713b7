// Remembers the kernel and the queue that a thread used last, which spares most launches two locked lookups.
#pragma once

#include "common/names.h"
#include "common/recorder.h"
#include "common/thread_state.h"
#include "opencl/layer.h"
#include "opencl/programs.h"
#include "opencl/queues.h"

namespace gpuprof::opencl {

// One object holds it all, because finding a thread-local from a loaded library takes a call.
class Submitter {
public:
    static Submitter& current() {
        thread_local Submitter submitter;
        Submitter* found = &submitter;
        asm("" : "+r"(found));  // or the compiler repeats that call for each use
        return *found;
    }

    ThreadState& thread() {
        if (thread_ == nullptr) thread_ = &threadState();
        return *thread_;
    }

    // The name is kNoName for a handle that is no kernel.
    KernelIdentity identify(const Dispatch& cl, cl_kernel kernel) {
        const uint64_t generation = programs().generation();
        if (kernel != kernel_ || generation != kernelGeneration_) {
            identity_ = programs().identify(cl, kernel);
            kernel_ = kernel;
            kernelGeneration_ = identity_.name != kNoName ? generation : 0;
        }
        return identity_;
    }

    // Null for a handle that is no queue.
    Queue* find(const Dispatch& cl, cl_command_queue handle) {
        const uint64_t generation = queues().generation();
        if (handle != handle_ || generation != queueGeneration_) {
            queue_ = queues().find(cl, handle);
            handle_ = handle;
            queueGeneration_ = queue_ != nullptr ? generation : 0;
        }
        return queue_;
    }

    // Call for each launch that ends inside its call. Most drivers make none, and their threads never ask for the lane.
    void noteEndedAtOnce() {
        if (++endedAtOnce_ % kLaunchesBetweenOffers == 0) recorder().offerLane(layerSettings().backend, thread());
    }

private:
    // Where other work keeps closing the lane, opening it must cost little.
    static constexpr unsigned kLaunchesBetweenOffers = 64;

    ThreadState* thread_ = nullptr;
    cl_kernel kernel_ = nullptr;
    uint64_t kernelGeneration_ = 0;
    KernelIdentity identity_{};
    cl_command_queue handle_ = nullptr;
    uint64_t queueGeneration_ = 0;
    Queue* queue_ = nullptr;
    unsigned endedAtOnce_ = 0;
};

}  // namespace gpuprof::opencl
