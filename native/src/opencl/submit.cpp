#include "opencl/submit.h"

#include "opencl/user_events.h"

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
    recorder().waitForRoom(collect, userEvents().anyUnset() ? kBrieflyNanos : UINT64_MAX);
}

void leaveLane(Submitter& submitter, const Dispatch& next, cl_command_queue handle, Queue& queue, cl_int status,
               const cl_event* event, cl_event own) {
    Record record = recorder().leaveLane();
    if (status != CL_SUCCESS) {
        recorder().withdraw(record);
    } else {
        follow(submitter, next, handle, queue, record, event, own);
    }
}

}  // namespace gpuprof::opencl
