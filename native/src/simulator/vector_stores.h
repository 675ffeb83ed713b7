// After each build, Oclgrind splits a store of a vector that was put together from components. It does so to keep
// a[i].x = 1 from touching the other components, but it goes too far in two ways.
#pragma once

#include "simulator/llvm.h"

namespace gpuprof::simulator {

// A whole new vector is stored once with undefined content and then again by components. This makes it one store, in
// global and local memory. Returns whether it changed the function.
bool joinVectorStores(Ref function);

// Of `v = a[i]; a[j] = w; v.x = 1; a[i] = v;` only the store of x is left, which is wrong if i is j. The load may be
// gone too, so afterwards this can only be suspected.
bool mayHaveLostComponents(Ref function);

// For code that Oclgrind has yet to split: hides such stores from it. Returns whether there was one.
bool keepStoresWhole(Ref function);

}  // namespace gpuprof::simulator
