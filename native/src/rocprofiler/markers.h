// ROCTx marks and ranges. A range is reported when it ends.
#pragma once

#include "rocprofiler/context.h"

namespace gpuprof::rocprofiler {

void onMarker(const Event& event);

}  // namespace gpuprof::rocprofiler
