// Reads Oclgrind's log messages.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "simulator/source_files.h"

namespace gpuprof::simulator {

// Holds nothing that varies between work-items, so that one cause gives one error.
struct KernelError {
    std::string what;
    std::set<Position> positions;   // two for a race between two lines
    bool isFatal = false;           // the simulator gave up on the launch, and `what` names the limit
    bool isReadBeforeSwap = false;  // a race between a plain read and a compare-and-swap
    // For a race between a read and a write in local memory. It does not tell errors apart.
    std::optional<uint64_t> localReadRaceAt;

    static KernelError fatal(std::string limit, std::set<Position> positions) {
        return {std::move(limit), std::move(positions), true, false, std::nullopt};
    }

    bool operator<(const KernelError& other) const {
        return std::tie(positions, what) < std::tie(other.positions, other.what);
    }
};

KernelError parseKernelError(std::string_view message);

// The line after Oclgrind's "FATAL ERROR" heading, or an empty text.
std::string fatalReason(std::string_view message);

}  // namespace gpuprof::simulator
