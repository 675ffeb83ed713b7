// Classifies a kernel's instructions once, so that executing one costs a single lookup.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simulator/oclgrind.h"
#include "simulator/source_files.h"

namespace gpuprof::simulator {

constexpr uint32_t kNoBlock = UINT32_MAX;

struct Site {
    uint32_t id = 0;
    Place place;
    uint32_t fp32 = 0;
    uint32_t fp64 = 0;
    uint32_t entersBlock = kNoBlock;    // set on a block's first instruction
    uint32_t reconvergesAt = kNoBlock;  // set on a conditional branch
    uint32_t exitsTo = kNoBlock;        // set on a return: the imaginary block that ends its function
    bool readsConstants = false;        // Oclgrind reports those as global loads
    uint64_t executions = 0;
};

using Sites = std::unordered_map<Ref, Site>;

// Covers the kernel and every function that it calls, and adds their files.
Sites classify(Ref kernelFunction, SourceFiles& files);

}  // namespace gpuprof::simulator
