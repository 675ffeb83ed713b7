// Up to 3.1, PoCL installs a SIGFPE handler that makes Java's integer division by zero return a value.
#pragma once

#include "opencl/dispatch.h"

namespace gpuprof::opencl {

// Sets the variable that switches the handler off, unless the user has set it. Call before any driver starts.
void forbidPoclSignalHandler();

// Removes that variable if PoCL has read it. PoCL searches the environment on every launch, so it costs 1% to 2%.
void noteDeviceStarted(const Dispatch& cl, cl_device_id device);

}  // namespace gpuprof::opencl
