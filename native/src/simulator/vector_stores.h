// After each build, Oclgrind splits a store of a vector that was put together from components. It does so to keep
// a[i].x = 1 from touching the other components, but it goes too far in two ways.
#pragma once

#include <set>
#include <utility>

#include "simulator/llvm.h"

namespace gpuprof::simulator {

// A whole new vector is stored once with undefined content and then again by components. This makes it one store, in
// global and local memory. Returns whether it changed the function.
bool joinVectorStores(Ref function);

// Of `v = a[i]; a[j] = w; v.x = 1; a[i] = v;` only the store of x is left, which is wrong if i is j. The load may be
// gone too, so afterwards this can only be suspected.
bool mayHaveLostComponents(Ref function);

// Lines and columns. A store that only puts components back is dropped altogether, so it shows only by comparing
// builds.
using StorePlaces = std::set<std::pair<unsigned, unsigned>>;
StorePlaces placesOfStores(const std::vector<Ref>& functions);
bool putsComponentsBackElsewhere(const std::vector<Ref>& functions, const StorePlaces& known);

// For code that Oclgrind has yet to split: hides such stores from it, and returns them.
std::vector<Ref> disguiseStaleStores(Ref function);
// Call afterwards, since the check for uninitialised values cannot handle the disguise.
void removeDisguise(Ref store);

}  // namespace gpuprof::simulator
