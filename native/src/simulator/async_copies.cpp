#include "simulator/async_copies.h"

#include <algorithm>
#include <array>

namespace gpuprof::simulator {

void AsyncCopies::count(uint32_t waitSlot, std::vector<Counts>& bySlot) {
    const size_t moves = accesses_.size() / 2;
    for (size_t first = 0; first < moves;) {
        const auto known = std::find_if(begun_.begin(), begun_.end(), [&](const Copy& each) {
            return each.destination == accesses_[2 * first + 1].value;
        });
        const uint32_t slot = known != begun_.end() ? known->slot : waitSlot;
        const size_t end = known != begun_.end() ? std::min<size_t>(moves, first + known->elements) : moves;
        if (known != begun_.end()) begun_.erase(known);
        for (; first < end; first = std::min(end, first + kWarpSize)) {
            std::array<Trace, kWarpSize> lanes;
            for (size_t i = 2 * first; i < 2 * std::min(end, first + kWarpSize); i++) {
                accesses_[i].site = slot;
                countBytes(accesses_[i], bySlot);
                lanes[i / 2 - first].push_back(accesses_[i]);
            }
            replayWarp(lanes.data(), kWarpSize, bySlot);
        }
    }
    accesses_.clear();
}

}  // namespace gpuprof::simulator
