// The loader's function table, and typed queries through it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_layer.h>

#include <string>

namespace gpuprof::opencl {

using Dispatch = cl_icd_dispatch;

// Asks a clGet...Info function for a fixed-size value; zero if it fails. Launches use it, so it is inlined.
template <class T, class Function, class... Arguments>
__attribute__((always_inline)) inline T query(Function function, Arguments... arguments) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers
    if (function(arguments..., sizeof(T), static_cast<void*>(&value), nullptr) != CL_SUCCESS) return T{};
    return value;
}

// The same for a text; empty if it fails.
template <class Function, class... Arguments>
std::string queryText(Function function, Arguments... arguments) {
    size_t size = 0;
    if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS) return "";
    std::string text(size + 1, '\0');
    if (function(arguments..., size, text.data(), nullptr) != CL_SUCCESS) return "";
    text.resize(text.find('\0'));
    return text;
}

}  // namespace gpuprof::opencl

// Every function that passes through the layer. Those for sharing with graphics APIs go round it.
// clang-format off
#define GPUPROF_OPENCL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateSubDevices) \
    X(clRetainDevice) X(clReleaseDevice) X(clGetDeviceAndHostTimer) X(clGetHostTimer) \
    X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform) \
    X(clCreateContext) X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo) \
    X(clSetContextDestructorCallback) \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) \
    X(clReleaseCommandQueue) X(clGetCommandQueueInfo) X(clSetCommandQueueProperty) \
    X(clSetDefaultDeviceCommandQueue) X(clFlush) X(clFinish) \
    X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
    X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clCreatePipe) X(clRetainMemObject) \
    X(clReleaseMemObject) X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetPipeInfo) \
    X(clSetMemObjectDestructorCallback) X(clSVMAlloc) X(clSVMFree) \
    X(clCreateSampler) X(clCreateSamplerWithProperties) X(clRetainSampler) X(clReleaseSampler) X(clGetSamplerInfo) \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
    X(clCreateProgramWithBuiltInKernels) X(clRetainProgram) X(clReleaseProgram) X(clBuildProgram) \
    X(clCompileProgram) X(clLinkProgram) X(clUnloadCompiler) X(clUnloadPlatformCompiler) X(clGetProgramInfo) \
    X(clGetProgramBuildInfo) X(clSetProgramReleaseCallback) X(clSetProgramSpecializationConstant) \
    X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) X(clRetainKernel) X(clReleaseKernel) \
    X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clGetKernelInfo) X(clGetKernelArgInfo) \
    X(clGetKernelWorkGroupInfo) X(clGetKernelSubGroupInfo) \
    X(clWaitForEvents) X(clGetEventInfo) X(clRetainEvent) X(clReleaseEvent) X(clGetEventProfilingInfo) \
    X(clSetEventCallback) X(clCreateUserEvent) X(clSetUserEventStatus) \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel) \
    X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) \
    X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
    X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) \
    X(clEnqueueMarker) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrier) X(clEnqueueBarrierWithWaitList) \
    X(clEnqueueWaitForEvents) \
    X(clEnqueueSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) \
    X(clEnqueueSVMMigrateMem)
// clang-format on
