// Names OpenCL devices so that the probe and the application's process agree on them.
#pragma once

#include <vector>

#include "common/record.h"
#include "opencl/dispatch.h"

namespace gpuprof::opencl {

std::vector<cl_platform_id> platforms(const Dispatch& cl);
std::vector<cl_device_id> devicesOf(const Dispatch& cl, cl_platform_id platform);

// Loaders order platforms differently, so the key holds no platform number. A sub-device has its parent's.
NameId deviceKey(const Dispatch& cl, cl_device_id device) noexcept;

// The key of a context's only device, or kNoName if it has several.
NameId deviceKey(const Dispatch& cl, cl_context context) noexcept;

}  // namespace gpuprof::opencl
