#include "opencl/submit.h"

namespace gpuprof::opencl {

Record blankRecord{};

void capBacklog() {
    constexpr uint64_t kBrieflyNanos = 250'000'000;
    const auto collect = [] {
        for (const auto& queue : queues().busy()) {
            queue->flush();
            queue->collect();
        }
    };
    recorder().waitForRoom(collect, queues().unsetUserEvents > 0 ? kBrieflyNanos : UINT64_MAX);
}

}  // namespace gpuprof::opencl
