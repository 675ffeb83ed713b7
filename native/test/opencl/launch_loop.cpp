// Launches a 64-item kernel from native code, as fast as the driver allows. LaunchLoop.java calls it.
#include <vector>

#include "common/support.h"
#include "opencl/dispatch.h"

namespace {

struct Loop {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
};

void readTimes(std::vector<cl_event>& events) {
    for (cl_event event : events) {
        cl_ulong start = 0;
        cl_ulong end = 0;
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
        clReleaseEvent(event);
    }
    events.clear();
}

}  // namespace

GPUPROF_EXPORT void* loop_open(int profiling) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const char* source = "kernel void tiny(global int* data) { data[get_global_id(0)]++; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    int zeros[64] = {};
    auto* loop =
        new Loop{clCreateCommandQueue(context, device, profiling != 0 ? CL_QUEUE_PROFILING_ENABLE : 0, nullptr),
                 clCreateKernel(program, "tiny", nullptr),
                 clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, nullptr)};
    clSetKernelArg(loop->kernel, 0, sizeof(cl_mem), static_cast<const void*>(&loop->buffer));
    return loop;
}

// With events, this is profiling written by hand: the least that timing each launch can cost.
GPUPROF_EXPORT int loop_run(void* handle, int64_t launches, int64_t waitEvery, int withEvents) {
    const auto* loop = static_cast<const Loop*>(handle);
    const size_t items = 64;
    std::vector<cl_event> events;
    for (int64_t i = 1; i <= launches; i++) {
        cl_event* event = withEvents != 0 ? &events.emplace_back() : nullptr;
        const cl_int status =
            clEnqueueNDRangeKernel(loop->queue, loop->kernel, 1, nullptr, &items, &items, 0, nullptr, event);
        if (status != CL_SUCCESS) return status;
        if (i % waitEvery != 0) continue;
        clFinish(loop->queue);
        readTimes(events);
    }
    return CL_SUCCESS;
}

// How often the kernel has really run.
GPUPROF_EXPORT int loop_count(void* handle) {
    const auto* loop = static_cast<const Loop*>(handle);
    int count = -1;
    clEnqueueReadBuffer(loop->queue, loop->buffer, CL_TRUE, 0, sizeof count, &count, 0, nullptr, nullptr);
    return count;
}
