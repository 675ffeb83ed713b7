// What gpuprof knows about the calling thread.
#pragma once

#include "common/record.h"
#include "common/support.h"

namespace gpuprof {

// The innermost open Gpu.region.
struct Scope {
    NameId region = 0;
    int64_t externalId = 0;
    bool hasExternalId = false;
    bool unrecorded = false;
};

struct ThreadState {
    Scope scope;
    uint32_t id = 0;
    NameId name = 0;
    uint64_t apiCall = 0;     // the sequence of the traced call that the thread is in
    bool inListener = false;  // calls that an API listener makes are not told to listeners
};

void identifyThread(ThreadState& state) noexcept;

inline ThreadState& threadState() noexcept {
    thread_local ThreadState state;
    if (state.id == 0) identifyThread(state);
    return state;
}

}  // namespace gpuprof
