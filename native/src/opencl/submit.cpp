#include "opencl/submit.h"

namespace gpuprof::opencl {

Record blankRecord{};

void capBacklog() {
    if (queues().unsetUserEvents > 0) return;
    recorder().waitForRoom([] {
        for (const auto& queue : queues().busy()) {
            queue->flush();
            queue->collect();
        }
    });
}

}  // namespace gpuprof::opencl
