// Reads Oclgrind's log messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

namespace gpuprof::simulator {

// Holds nothing that varies between work-items, so that one cause gives one error.
struct KernelError {
    std::string what;
    uint32_t line = 0;
    uint32_t otherLine = 0;  // the second access of a race
    bool isFatal = false;    // Oclgrind gave up on the launch

    bool operator<(const KernelError& other) const {
        return std::tie(line, otherLine, what) < std::tie(other.line, other.otherLine, other.what);
    }
};

KernelError parseKernelError(std::string_view message);

// The line after Oclgrind's "FATAL ERROR" heading, or an empty text.
std::string fatalReason(std::string_view message);

}  // namespace gpuprof::simulator
