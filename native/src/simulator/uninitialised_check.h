// Oclgrind's check for uninitialised values knows less code than its interpreter does.
#pragma once

#include "simulator/llvm.h"

namespace gpuprof::simulator {

// Replaces what the check would crash or give up on, one instruction for another so that the counters stay the same.
// Returns whether there was any.
bool suitToUninitialisedCheck(Ref function);

}  // namespace gpuprof::simulator
