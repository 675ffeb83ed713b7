// Finds the region that the calling thread is in.
#pragma once

#include <optional>

#include "common/thread_state.h"

namespace gpuprof {

Scope scopeOf(const ThreadState& thread) noexcept;

// Overrides the scope of the Java thread that has this key (jvm.h), or ends that. It is for a virtual thread, which
// changes carriers, and for a thread that opened its region before the recording.
void assignScope(uint64_t key, const std::optional<Scope>& scope);

// Whether some thread's scope is not in its ThreadState.
bool hasAssignedScopes();

// Puts work into a scope.
void stampScope(Record& record, const Scope& scope);

}  // namespace gpuprof
