// Somebody else's OpenCL layer. It counts launches, and those for which the caller wanted an event.
#include <atomic>
#include <cstring>

#include "common/support.h"
#include "opencl/dispatch.h"

namespace {

cl_icd_dispatch below;
cl_icd_dispatch own;
std::atomic<int> launches{0};
std::atomic<int> events{0};

cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                          const size_t* global, const size_t* local, cl_uint count, const cl_event* waits,
                          cl_event* event) {
    launches++;
    events += event != nullptr ? 1 : 0;
    return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits, event);
}

}  // namespace

GPUPROF_EXPORT int launches_seen() { return launches; }

GPUPROF_EXPORT int events_seen() { return events; }

GPUPROF_EXPORT cl_int CL_API_CALL clGetLayerInfo(cl_layer_info /*name*/, size_t /*size*/, void* param_value,
                                                 size_t* /*sizeOut*/) {
    *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

GPUPROF_EXPORT cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                              cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
    below.clEnqueueNDRangeKernel = target_dispatch->clEnqueueNDRangeKernel;
    own.clEnqueueNDRangeKernel = launch;
    *num_entries_ret = num_entries < sizeof own / sizeof(void*) ? num_entries : sizeof own / sizeof(void*);
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
