// Without a local size Oclgrind makes groups of one item, in which warp counters mean nothing.
#pragma once

#include <array>
#include <cstddef>

namespace gpuprof::simulator {

// A size like a GPU driver's: up to 256 items that divide the range, with whole warps along x if possible.
std::array<size_t, 3> chooseGroupSize(const std::array<size_t, 3>& workItems);

}  // namespace gpuprof::simulator
