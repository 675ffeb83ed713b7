// Device memory that was allocated while recording, so that its release can name its size.
#pragma once

#include "common/live_allocations.h"
#include "cupti/abi.h"

namespace gpuprof::cupti {

LiveAllocations& allocations();

// `record` has its name, device and amount. The context is null if the memory outlives it.
void reportAllocation(uint64_t address, Context context, Record record);

// The context is being destroyed, and its memory with it.
void reportReleasesOf(Context context);

}  // namespace gpuprof::cupti
