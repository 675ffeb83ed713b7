// MSPTI's failures, in words.
#pragma once

#include <stdexcept>
#include <string>

#include "common/refusal.h"
#include "mspti/abi.h"

namespace gpuprof::mspti {

std::string describe(const char* function, abi::Result result);

inline void check(const char* function, abi::Result result) {
    if (result != abi::Result::Success) throw Refusal(describe(function, result));
}

// Returns why the work failed, or an empty text. MSPTI throws through its C interface when it misses a library.
template <class Work>
std::string attempt(const Work& work) {
    try {
        work();
        return "";
    } catch (const Refusal& refusal) {
        return refusal.what();
    } catch (const std::exception& thrown) {
        return std::string("MSPTI threw an exception (") + thrown.what() +
               "). Install a driver and a CANN toolkit of matching versions.";
    }
}

}  // namespace gpuprof::mspti
