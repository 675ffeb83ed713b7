// MSPTI's failures, in words.
#pragma once

#include <stdexcept>
#include <string>

#include "mspti/abi.h"

namespace gpuprof::mspti {

// Holds cause and remedy, for the user.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::string describe(const char* function, abi::Result result);

inline void check(const char* function, abi::Result result) {
    if (result != abi::Result::Success) throw Failure(describe(function, result));
}

// Returns why the work failed, or an empty text. MSPTI throws through its C interface when it misses a library.
template <class Work>
std::string attempt(const Work& work) {
    try {
        work();
        return "";
    } catch (const Failure& failure) {
        return failure.what();
    } catch (const std::exception& thrown) {
        return std::string("MSPTI threw an exception (") + thrown.what() +
               "). Install a driver and a CANN toolkit of matching versions.";
    }
}

}  // namespace gpuprof::mspti
