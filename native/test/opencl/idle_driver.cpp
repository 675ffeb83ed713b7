// Plays loader and driver, with launches that return at once and run nothing. What remains is the cost of
// gpuprof itself, and kernels can have any number of names.
#include <dlfcn.h>

#include <cstdio>
#include <cstring>

#include "common/support.h"
#include "opencl/dispatch.h"

namespace {

constexpr cl_ulong kKernelNanos = 100;

cl_ulong started = 0;
int64_t kernelNumber = 0;
char anything;

template <class Handle>
Handle handle() {
    return reinterpret_cast<Handle>(&anything);
}

template <class T>
cl_int answer(T result, void* value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
    std::memcpy(value, static_cast<const void*>(&result), sizeof(T));
    return CL_SUCCESS;
}

cl_icd_dispatch driver() {
    cl_icd_dispatch table{};
    const auto unknown = [](auto... /*arguments*/) -> cl_int { return CL_INVALID_VALUE; };
    const auto fine = [](auto... /*arguments*/) -> cl_int { return CL_SUCCESS; };
    table.clGetDeviceInfo = unknown;
    table.clGetDeviceIDs = unknown;
    table.clGetPlatformInfo = unknown;
    table.clFlush = fine;
    table.clReleaseEvent = fine;
    table.clReleaseKernel = fine;
    table.clReleaseCommandQueue = fine;
    table.clCreateCommandQueue = [](auto... /*arguments*/) { return handle<cl_command_queue>(); };
    table.clGetCommandQueueInfo = [](auto, cl_uint name, auto, void* value, auto) {
        return name == CL_QUEUE_DEVICE ? answer(handle<cl_device_id>(), value) : CL_INVALID_VALUE;
    };
    table.clGetKernelInfo = [](auto, cl_uint name, size_t size, void* value, size_t* sizeOut) {
        if (sizeOut != nullptr) *sizeOut = 24;
        if (name != CL_KERNEL_FUNCTION_NAME) return CL_INVALID_VALUE;
        std::snprintf(static_cast<char*>(value), size, "idle%lld", static_cast<long long>(kernelNumber));
        return CL_SUCCESS;
    };
    table.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, auto, auto, auto, auto, cl_event* event) {
        started += 2 * kKernelNanos;
        return event == nullptr ? CL_SUCCESS : answer(handle<cl_event>(), static_cast<void*>(event));
    };
    table.clGetEventInfo = [](auto, auto, auto, void* value, auto) { return answer(cl_int{CL_COMPLETE}, value); };
    table.clGetEventProfilingInfo = [](auto, cl_uint name, auto, void* value, auto) {
        return answer(name == CL_PROFILING_COMMAND_END ? started + kKernelNanos : started, value);
    };
    return table;
}

}  // namespace

GPUPROF_EXPORT void idle_launch(const char* library, int64_t launches, int withDistinctNames) {
    static const cl_icd_dispatch* layer = nullptr;
    static cl_command_queue queue = nullptr;
    if (layer == nullptr) {
        const cl_icd_dispatch below = driver();
        cl_uint entries = 0;
        const auto init = reinterpret_cast<decltype(&clInitLayer)>(dlsym(dlopen(library, RTLD_NOW), "clInitLayer"));
        init(sizeof below / sizeof(void*), &below, &entries, &layer);
        queue = layer->clCreateCommandQueue(nullptr, nullptr, 0, nullptr);
    }
    const size_t items = 64;
    for (int64_t i = 0; i < launches; i++) {
        layer->clEnqueueNDRangeKernel(queue, handle<cl_kernel>(), 1, nullptr, &items, &items, 0, nullptr, nullptr);
        if (withDistinctNames == 0) continue;
        layer->clReleaseKernel(handle<cl_kernel>());
        kernelNumber++;
    }
}
