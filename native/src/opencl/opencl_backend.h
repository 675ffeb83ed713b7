#pragma once

#include "common/backend.h"

namespace gpuprof::opencl {

Backend& backend();

}  // namespace gpuprof::opencl
