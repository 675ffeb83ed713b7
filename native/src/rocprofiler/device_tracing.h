// Launches, copies and allocations.
//
// They come through callbacks rather than the SDK's buffers. Admission needs the callback at submission anyway,
// and with one at the end too there is nothing to flush and no buffer that could drop a record.
#pragma once

#include "rocprofiler/context.h"

namespace gpuprof::rocprofiler {

void traceDeviceWork(Context& context);

// From SDK 0.6 on.
bool tracesAllocations();

// The SDK's clock runs on while the machine sleeps, and ours does not.
void alignClocks();

}  // namespace gpuprof::rocprofiler
