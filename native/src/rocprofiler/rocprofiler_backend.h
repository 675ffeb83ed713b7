#pragma once

#include "common/backend.h"

namespace gpuprof::rocprofiler {

Backend& backend();

}  // namespace gpuprof::rocprofiler
