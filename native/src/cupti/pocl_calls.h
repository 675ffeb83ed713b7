// PoCL can run OpenCL on top of CUDA. Its work is left to the opencl back end, so that it counts once.
// NVIDIA's own OpenCL does not call the CUDA driver's public functions.
#pragma once

#include "common/calling_library.h"

namespace gpuprof::cupti {

inline CallingLibrary pocl("libpocl-devices-cuda");
inline std::atomic<bool> openClIsArmed{false};

// Call when a recording starts or a context appears, by when PoCL would be loaded.
inline void lookForPocl() {
    if (openClIsArmed) pocl.lookForIt();
}

}  // namespace gpuprof::cupti
