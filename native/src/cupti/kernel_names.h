// Kernel names as their authors wrote them.
#pragma once

#include "common/record.h"

namespace gpuprof::cupti {

// Demangles a C++ symbol, and leaves any other as it is. Null is allowed.
NameId kernelName(const char* symbol);

}  // namespace gpuprof::cupti
