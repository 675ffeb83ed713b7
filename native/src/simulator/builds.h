// Builds programs so that Oclgrind can run them.
#pragma once

#include "opencl/dispatch.h"

namespace gpuprof::simulator {

// Replaces the table's functions that build programs and make kernels.
void guardBuilds(opencl::Dispatch& table);

}  // namespace gpuprof::simulator
