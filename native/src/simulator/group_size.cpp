#include "simulator/group_size.h"

#include "simulator/warp_model.h"

namespace gpuprof::simulator {
namespace {

constexpr size_t kMaxItems = 256;

size_t largestDivisor(size_t of, size_t limit, size_t step) {
    for (size_t candidate = limit - limit % step; candidate > 0; candidate -= step) {
        if (of % candidate == 0) return candidate;
    }
    return 0;
}

}  // namespace

std::array<size_t, 3> chooseGroupSize(const std::array<size_t, 3>& workItems) {
    const size_t widest = workItems[1] * workItems[2] > 1 ? kWarpSize : kMaxItems;
    size_t x = largestDivisor(workItems[0], widest, kWarpSize);
    if (x == 0) x = largestDivisor(workItems[0], widest, 1);
    const size_t y = largestDivisor(workItems[1], kMaxItems / x, 1);
    return {x, y, largestDivisor(workItems[2], kMaxItems / (x * y), 1)};
}

}  // namespace gpuprof::simulator
