// AMD's OpenCL runs on HSA, so the SDK sees its work too. While the opencl back end records, it keeps that work.
#pragma once

namespace gpuprof::rocprofiler {

void setOpenClIsRecorded(bool recorded);
bool openClIsRecorded();

// Call when code is loaded onto a GPU, which the OpenCL runtime does before it submits anything.
void lookForOpenClRuntime();

// Whether the OpenCL runtime is on this thread's stack. It costs nothing in a process without that runtime.
bool calledFromOpenCl();

inline bool belongsToOpenCl() { return openClIsRecorded() && calledFromOpenCl(); }

}  // namespace gpuprof::rocprofiler
