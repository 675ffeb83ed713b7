// Classifies a kernel's instructions once, so that executing one costs a single lookup.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simulator/llvm.h"
#include "simulator/source_files.h"

namespace gpuprof::simulator {

constexpr uint32_t kNoBlock = UINT32_MAX;
constexpr uint32_t kNoFunction = UINT32_MAX;

// How an instruction's accesses must be read.
enum class Access : uint8_t {
    Plain,
    Constant,   // Oclgrind reports those as global loads
    Image,      // Oclgrind reports each channel by itself, and some several times
    AsyncCopy,  // they come at the wait
};

struct Site {
    uint32_t index = 0;  // in its function
    Place place;
    std::vector<Place> inlinedAt;  // the lines that called it, before it was inlined
    uint32_t fp32 = 0;
    uint32_t fp64 = 0;
    uint32_t entersBlock = kNoBlock;    // set on a block's first instruction
    uint32_t reconvergesAt = kNoBlock;  // set on a conditional branch
    uint32_t exitsTo = kNoBlock;        // set on a return: the imaginary block that ends its function
    uint32_t calls = kNoFunction;
    Access access = Access::Plain;
};

// Covers the kernel and every function that it calls.
struct KernelCode {
    // It adds their files.
    KernelCode(Ref kernel, SourceFiles& files);

    std::unordered_map<Ref, Site> sites;
    std::vector<std::vector<const Site*>> functions;  // the kernel first
};

// Where an instruction is, in the compiler's terms.
Position positionOf(Ref instruction);

}  // namespace gpuprof::simulator
