#include "simulator/guard.h"

#include <algorithm>
#include <tuple>
#include <type_traits>
#include <utility>

#include "simulator/builds.h"
#include "simulator/group_size.h"
#include "simulator/plugin.h"
#include "simulator/program_code.h"
#include "simulator/scheduler.h"

namespace gpuprof::simulator {
namespace {

using opencl::Dispatch;
using Turn = Scheduler::Turn;

// The record of the command that this thread is enqueueing. OpenCL's signatures have no room for it.
thread_local std::optional<Record> handedOver;

// Which parameter of an enqueue function says that it blocks; 0 for none.
template <auto Member>
constexpr size_t kBlockingAt = 0;
#define GPUPROF_BLOCKS(function, index) \
    template <>                         \
    constexpr size_t kBlockingAt<&Dispatch::function> = index;
GPUPROF_BLOCKS(clEnqueueReadBuffer, 2)
GPUPROF_BLOCKS(clEnqueueWriteBuffer, 2)
GPUPROF_BLOCKS(clEnqueueReadBufferRect, 2)
GPUPROF_BLOCKS(clEnqueueWriteBufferRect, 2)
GPUPROF_BLOCKS(clEnqueueReadImage, 2)
GPUPROF_BLOCKS(clEnqueueWriteImage, 2)
GPUPROF_BLOCKS(clEnqueueMapBuffer, 2)
GPUPROF_BLOCKS(clEnqueueMapImage, 2)
#undef GPUPROF_BLOCKS

template <auto Member>
constexpr Ordering kOrdering = Ordering::Plain;
template <>
constexpr Ordering kOrdering<&Dispatch::clEnqueueMarkerWithWaitList> = Ordering::Marker;
template <>
constexpr Ordering kOrdering<&Dispatch::clEnqueueBarrierWithWaitList> = Ordering::Barrier;

template <auto Member, class Function = std::decay_t<decltype(Dispatch{}.*Member)>>
struct Guarded;

template <auto Member, class Result, class... Parameters>
struct Guarded<Member, Result (*)(Parameters...)> {
    // An enqueue function has a queue first, and near its end a count, a wait list and an event.
    static constexpr bool kEnqueues =
        (std::is_same_v<Parameters, cl_event*> || ...) && (std::is_same_v<Parameters, const cl_event*> || ...);

    static Result CL_API_CALL call(Parameters... arguments) {
        Turn turn;
        if constexpr (kEnqueues) {
            return enqueue(turn, {arguments...});
        } else {
            return (driver().*Member)(arguments...);
        }
    }

    // A blocking call becomes one that does not block, and a wait by the scheduler.
    static Result enqueue(Turn& turn, std::tuple<Parameters...> arguments) {
        constexpr size_t kEventAt = sizeof...(Parameters) - (std::is_same_v<Result, cl_int> ? 1 : 2);
        const std::optional<Record> record = std::exchange(handedOver, std::nullopt);
        cl_event event = nullptr;
        cl_event* wanted = std::exchange(std::get<kEventAt>(arguments), &event);
        bool blocking = false;
        if constexpr (kBlockingAt<Member> != 0) {
            blocking = std::exchange(std::get<kBlockingAt<Member>>(arguments), CL_FALSE) != CL_FALSE;
        }
        const Result result = std::apply(driver().*Member, arguments);
        if (event == nullptr) return result;
        const cl_event* waits = std::get<kEventAt - 1>(arguments);
        shielded([&] {
            scheduler().add(turn, std::get<0>(arguments), event, {waits, waits + std::get<kEventAt - 2>(arguments)},
                            kOrdering<Member>, record ? &*record : nullptr);
            if (blocking) scheduler().waitFor(turn, event);
        });
        if (wanted != nullptr) {
            *wanted = event;
        } else {
            driver().clReleaseEvent(event);
        }
        return result;
    }
};

template <auto Member>
constexpr auto guarded = &Guarded<Member>::call;

// With no recording to fail, only an error code keeps the application from using what the kernel never wrote.
bool isRefusedAtOnce(cl_kernel kernel) {
    if (kernel == nullptr || !plugin().isAttached()) return false;
    bool isRefused = false;
    shielded([&] {
        const Ref code = codeOf(kernel);
        const auto limit = refusalOf(code);
        isRefused = limit.has_value();
        if (limit) announceRefusal(code, *limit, {});
    });
    return isRefused;
}

cl_int CL_API_CALL enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                                const size_t* global, const size_t* local, cl_uint waitCount, const cl_event* waits,
                                cl_event* event) {
    const Turn turn;
    if (!handedOver && isRefusedAtOnce(kernel)) return CL_INVALID_OPERATION;
    std::array<size_t, 3> chosen{};
    if (local == nullptr && global != nullptr && kernel != nullptr && dimensions <= 3) {
        driver().clGetKernelWorkGroupInfo(
            kernel, opencl::query<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE),
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof chosen, chosen.data(), nullptr);
        std::array<size_t, 3> range{1, 1, 1};
        std::copy_n(global, dimensions, range.begin());
        if (chosen[0] == 0) chosen = chooseGroupSize(range);
        local = chosen.data();
        if (handedOver) std::copy(chosen.begin(), chosen.end(), handedOver->groupSize);
    }
    return guarded<&Dispatch::clEnqueueNDRangeKernel>(queue, kernel, dimensions, offset, global, local, waitCount,
                                                      waits, event);
}

// The three functions of OpenCL 1.1 that have no wait list, or no event.
cl_int CL_API_CALL enqueueMarker(cl_command_queue queue, cl_event* event) {
    return guarded<&Dispatch::clEnqueueMarkerWithWaitList>(queue, 0, nullptr, event);
}

cl_int CL_API_CALL enqueueWait(cl_command_queue queue, cl_uint count, const cl_event* events) {
    return guarded<&Dispatch::clEnqueueBarrierWithWaitList>(queue, count, events, nullptr);
}

cl_int CL_API_CALL enqueueBarrier(cl_command_queue queue) { return enqueueWait(queue, 0, nullptr); }

// The scheduler runs commands unasked.
cl_int CL_API_CALL flush(cl_command_queue queue) { return queue != nullptr ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE; }

cl_int CL_API_CALL finish(cl_command_queue queue) {
    Turn turn;
    shielded([&] { scheduler().finish(turn, queue); });
    return flush(queue);
}

cl_int CL_API_CALL waitForEvents(cl_uint count, const cl_event* events) {
    Turn turn;
    if (thisThreadIsExiting()) return CL_SUCCESS;
    for (cl_uint i = 0; events != nullptr && i < count; i++) shielded([&] { scheduler().waitFor(turn, events[i]); });
    return driver().clWaitForEvents(count, events);
}

cl_event CL_API_CALL createUserEvent(cl_context context, cl_int* status) {
    Turn turn;
    cl_event event = driver().clCreateUserEvent(context, status);
    if (event != nullptr) shielded([&] { scheduler().userEventCreated(turn, event); });
    return event;
}

cl_int CL_API_CALL setUserEvent(cl_event event, cl_int state) {
    Turn turn;
    // One of its callbacks may release it.
    if (driver().clRetainEvent(event) != CL_SUCCESS) return CL_INVALID_EVENT;
    const cl_int status = driver().clSetUserEventStatus(event, state);
    if (status == CL_SUCCESS) scheduler().userEventSet(turn, event);
    driver().clReleaseEvent(event);
    return status;
}

cl_int CL_API_CALL releaseEvent(cl_event event) {
    Turn turn;
    scheduler().releasing(turn, event);
    return driver().clReleaseEvent(event);
}

// Oclgrind never calls a callback that was set after its event ended.
cl_int CL_API_CALL setCallback(cl_event event, cl_int state, void(CL_CALLBACK* notify)(cl_event, cl_int, void*),
                               void* data) {
    {
        Turn turn;
        const bool isValid = event != nullptr && notify != nullptr && state >= CL_COMPLETE && state <= CL_SUBMITTED;
        if (!isValid || !scheduler().hasEnded(turn, event)) {
            return driver().clSetEventCallback(event, state, notify, data);
        }
        state = opencl::query<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    }
    notify(event, state, data);
    return CL_SUCCESS;
}

// Oclgrind claims every type at once, and some frameworks drop such a device. It still answers a request for any.
cl_int CL_API_CALL getDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* sizeOut) {
    const cl_int status = guarded<&Dispatch::clGetDeviceInfo>(device, name, size, value, sizeOut);
    if (status == CL_SUCCESS && name == CL_DEVICE_TYPE && value != nullptr) {
        *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    }
    return status;
}

class Guard final : public opencl::DriverGuard {
public:
    // Every loader leads to the same Oclgrind, so the first one's table serves them all.
    const Dispatch* wrap(const Dispatch* below) override {
        if (std::exchange(started_, true)) return &table_;
        scheduler().start(*below);
        table_ = *below;
#define GPUPROF_GUARD(function) \
    if (table_.function != nullptr) table_.function = guarded<&Dispatch::function>;
        GPUPROF_OPENCL_FUNCTIONS(GPUPROF_GUARD)
#undef GPUPROF_GUARD
        table_.clEnqueueNDRangeKernel = enqueueRange;
        table_.clEnqueueMarker = enqueueMarker;
        table_.clEnqueueBarrier = enqueueBarrier;
        table_.clEnqueueWaitForEvents = enqueueWait;
        table_.clGetDeviceInfo = getDeviceInfo;
        table_.clFlush = flush;
        table_.clFinish = finish;
        table_.clWaitForEvents = waitForEvents;
        table_.clCreateUserEvent = createUserEvent;
        table_.clSetUserEventStatus = setUserEvent;
        table_.clReleaseEvent = releaseEvent;
        table_.clSetEventCallback = setCallback;
        guardBuilds(table_);
        return &table_;
    }

    cl_int take(const Record& record, const std::function<cl_int()>& enqueue) override {
        handedOver = record;
        const cl_int status = enqueue();
        handedOver.reset();
        return status;
    }

private:
    bool started_ = false;
    Dispatch table_{};
};

}  // namespace

opencl::DriverGuard& guard() { return immortal<Guard>(); }

}  // namespace gpuprof::simulator
