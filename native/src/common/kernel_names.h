// Kernel names as their authors wrote them.
#pragma once

#include "common/record.h"

namespace gpuprof {

// Demangles a C++ symbol, and leaves any other as it is. A null or empty one is called `nameless`, which must be in
// Profile.NAMELESS. Vendors' words for it differ, and stored baselines hold them.
NameId kernelName(const char* symbol, const char* nameless);

}  // namespace gpuprof
