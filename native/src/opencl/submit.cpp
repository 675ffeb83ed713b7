#include "opencl/submit.h"

#include "opencl/user_events.h"

namespace gpuprof::opencl {

void capBacklog() {
    constexpr uint64_t kBrieflyNanos = 250'000'000;
    const auto collect = [] {
        for (const auto& queue : queues().busy()) {
            queue->flush();
            queue->collect();
        }
    };
    recorder().waitForRoom(collect, userEvents().anyUnset() ? kBrieflyNanos : UINT64_MAX);
}

}  // namespace gpuprof::opencl
