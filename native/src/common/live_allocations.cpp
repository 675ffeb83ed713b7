#include "common/live_allocations.h"

#include "common/recorder.h"

namespace gpuprof {

LiveAllocations::Allocation LiveAllocations::Allocation::of(const Record& allocation, const void* holder) {
    return {allocation.backend, allocation.device, allocation.amount, allocation.handle, holder};
}

Record LiveAllocations::Allocation::releasedBy(NameId function) const {
    Record release = newRecord(backend, Kind::Release, function);
    release.device = device;
    release.amount = bytes;
    release.handle = handle;
    return release;
}

void LiveAllocations::add(uint64_t address, const Allocation& allocation) {
    const std::lock_guard lock(mutex_);
    if (live_.size() < most_) {
        live_[address] = allocation;
    } else {
        recorder().distrust(allocation.backend, Domain::Memory,
                            "Too many device allocations are live to follow more. Release some, or use a pool.");
    }
}

std::optional<LiveAllocations::Allocation> LiveAllocations::take(uint64_t address) {
    const std::lock_guard lock(mutex_);
    const auto node = live_.extract(address);
    return node ? std::optional(node.mapped()) : std::nullopt;
}

std::vector<LiveAllocations::Allocation> LiveAllocations::takeAllOf(const void* holder) {
    std::vector<Allocation> taken;
    const std::lock_guard lock(mutex_);
    for (auto each = live_.begin(); each != live_.end();) {
        const bool goes = each->second.holder == holder;
        if (goes) taken.push_back(each->second);
        each = goes ? live_.erase(each) : std::next(each);
    }
    return taken;
}

void LiveAllocations::clear() {
    const std::lock_guard lock(mutex_);
    live_.clear();
}

}  // namespace gpuprof
