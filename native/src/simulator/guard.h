#pragma once

#include "opencl/layer.h"

namespace gpuprof::simulator {

// Routes every OpenCL call through the Scheduler.
opencl::DriverGuard& guard();

}  // namespace gpuprof::simulator
