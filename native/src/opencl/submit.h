// The path of every recorded command.
#pragma once

#include "common/recorder.h"
#include "opencl/layer.h"
#include "opencl/submitter.h"

namespace gpuprof::opencl {

// Not const: the compiler would turn copying it back into a string instruction, which is slow to start.
extern Record blankRecord;

inline Record newRecord(Kind kind, NameId name) {
    Record record = blankRecord;
    record.kind = kind;
    record.backend = static_cast<uint8_t>(layerSettings().backend);
    record.name = name;
    return record;
}

// Keeps a benchmark that never waits from queueing more work than its iteration can finish.
GPUPROF_OFF_PATH void capBacklog();

// Follows an admitted command that the driver has accepted. `own` is its event, unless the application asked for that.
inline void follow(Submitter& submitter, const Dispatch& next, cl_command_queue handle, Queue& queue, Record& record,
                   const cl_event* event, cl_event own) {
    if (event != nullptr) next.clRetainEvent(own = *event);
    if (queue.track(record, own) && record.kind == Kind::Kernel) submitter.noteEndedAtOnce();
    // Its lifetime is unknown, so a read cannot flush it later.
    if (queue.isAdopted()) next.clFlush(handle);
}

// `enqueue` makes the call with the event pointer that it is given, and returns the status.
template <class Enqueue>
cl_int submit(Submitter& submitter, const Dispatch& next, cl_command_queue handle, Record& record, cl_event* event,
              const Enqueue& enqueue) {
    Queue* queue = submitter.find(next, handle);
    if (queue == nullptr) return enqueue(event);
    record.device = queue->device();
    record.queue = queue->id();
    const bool wanted = recorder().admit(record, submitter.thread());
    if (wanted && !queue->isAligned()) record.submitted = now();

    DriverGuard* guard = layerSettings().guard;
    cl_event own = nullptr;
    if (guard != nullptr && wanted) guard->handOver(&record);
    const cl_int status = enqueue(wanted && guard == nullptr && event == nullptr ? &own : event);
    if (guard != nullptr) guard->handOver(nullptr);

    if (status != CL_SUCCESS) {
        recorder().withdraw(record);
    } else if (wanted && guard == nullptr) {
        follow(submitter, next, handle, *queue, record, event, own);
    }
    if (wanted && recorder().capsBacklog()) capBacklog();
    return status;
}

// For a launch in the lane that was refused, or has not ended with sound times.
GPUPROF_OFF_PATH void leaveLane(Submitter& submitter, const Dispatch& next, cl_command_queue handle, Queue& queue,
                                cl_int status, const cl_event* event, cl_event own);

// submit() for a launch that has entered the lane.
template <class Enqueue>
cl_int submitInLane(Submitter& submitter, const Dispatch& next, cl_command_queue handle, Queue& queue,
                    Lane::Launch& launch, cl_event* event, const Enqueue& enqueue) {
    launch.device = queue.device();
    launch.queue = queue.id();
    cl_event own = nullptr;
    cl_event* out = event == nullptr ? &own : event;
    const cl_int status = enqueue(out);
    if (status == CL_SUCCESS && queue.readTimes(launch, *out)) {
        recorder().finishInLane();
        if (event == nullptr) next.clReleaseEvent(own);
    } else {
        leaveLane(submitter, next, handle, queue, status, event, own);
    }
    return status;
}

}  // namespace gpuprof::opencl
