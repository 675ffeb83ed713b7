// PoCL can run OpenCL on top of CUDA. Its work is left to the opencl back end, so that it counts once.
// NVIDIA's own OpenCL does not call the CUDA driver's public functions.
#pragma once

namespace gpuprof::cupti {

// Call when the opencl back end is armed too.
void leavePoclToOpenCl();

// Call when a recording starts or a context appears, by when PoCL would be loaded.
void lookForPocl();

// Whether PoCL made the current call. It costs a walk of the stack, but only once PoCL's CUDA device is loaded.
bool isCalledByPocl();

}  // namespace gpuprof::cupti
