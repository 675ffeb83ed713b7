#include "cupti/allocations.h"

#include <atomic>
#include <vector>

#include "common/names.h"
#include "common/recorder.h"

namespace gpuprof::cupti {

void Allocations::allocated(uint64_t address, Context context, Record record) {
    if (!recorder().wants(Domain::Memory)) return;
    // Addresses are reused, and no other back end's pointer has the top bit.
    static std::atomic<uint64_t> handles{uint64_t{1} << 63};
    record.kind = Kind::Allocation;
    record.handle = ++handles;
    if (!recorder().admit(record)) return;
    putBack(address, {context, record.device, record.amount, record.handle});
    recorder().settle(record);
}

std::optional<Allocations::Allocation> Allocations::take(uint64_t address) {
    const std::lock_guard lock(mutex_);
    const auto node = live_.extract(address);
    return node ? std::optional(node.mapped()) : std::nullopt;
}

void Allocations::putBack(uint64_t address, const Allocation& allocation) {
    const std::lock_guard lock(mutex_);
    live_[address] = allocation;
}

void Allocations::released(const Allocation& allocation, NameId function) {
    Record record{};
    record.kind = Kind::Release;
    record.backend = static_cast<uint8_t>(BackendId::Cupti);
    record.name = function;
    record.device = allocation.device;
    record.amount = allocation.bytes;
    record.handle = allocation.handle;
    recorder().report(record);
}

void Allocations::destroying(Context context) {
    std::vector<Allocation> freed;
    {
        const std::lock_guard lock(mutex_);
        for (auto each = live_.begin(); each != live_.end();) {
            const bool goes = each->second.context == context;
            if (goes) freed.push_back(each->second);
            each = goes ? live_.erase(each) : std::next(each);
        }
    }
    for (const Allocation& allocation : freed) released(allocation, intern(NameUse::Fixed, "cuCtxDestroy"));
}

void Allocations::clear() {
    const std::lock_guard lock(mutex_);
    live_.clear();
}

}  // namespace gpuprof::cupti
