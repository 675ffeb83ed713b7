// NVIDIA GPUs, through CUPTI.
#pragma once

#include "common/backend.h"

namespace gpuprof::cupti {

Backend& backend();

}  // namespace gpuprof::cupti
