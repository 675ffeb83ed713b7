// AMD's OpenCL runs on HSA, so the SDK sees its work too. While the opencl back end records, it keeps that work.
#pragma once

#include "common/calling_library.h"
#include "rocprofiler/host.h"

namespace gpuprof::rocprofiler {

inline CallingLibrary openClRuntime(kOpenClFile);
inline std::atomic<bool> openClIsRecorded{false};

inline bool belongsToOpenCl() { return openClIsRecorded && openClRuntime.isOnStack(); }

}  // namespace gpuprof::rocprofiler
