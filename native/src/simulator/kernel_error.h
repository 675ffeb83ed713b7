// Reads Oclgrind's log messages.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "simulator/source_files.h"

namespace gpuprof::simulator {

// Holds nothing that varies between work-items, so that one cause gives one error.
struct KernelError {
    std::string what;
    std::set<Position> positions;  // two for a race between two lines
    bool isFatal = false;          // Oclgrind gave up on the launch

    bool operator<(const KernelError& other) const {
        return std::tie(positions, what) < std::tie(other.positions, other.what);
    }
};

KernelError parseKernelError(std::string_view message);

// The line after Oclgrind's "FATAL ERROR" heading, or an empty text.
std::string fatalReason(std::string_view message);

}  // namespace gpuprof::simulator
