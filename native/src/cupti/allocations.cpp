#include "cupti/allocations.h"

#include <atomic>

#include "common/names.h"
#include "common/recorder.h"

namespace gpuprof::cupti {

LiveAllocations& allocations() {
    static auto* const live = new LiveAllocations;
    return *live;
}

void reportAllocation(uint64_t address, Context context, Record record) {
    if (!recorder().wants(Domain::Memory)) return;
    // Addresses are reused, and no other back end's pointer has the top bit.
    static std::atomic<uint64_t> handles{uint64_t{1} << 63};
    record.kind = Kind::Allocation;
    record.handle = ++handles;
    if (!recorder().admit(record)) return;
    allocations().add(address, LiveAllocations::Allocation::of(record, context));
    recorder().settle(record);
}

void reportReleasesOf(Context context) {
    for (const auto& allocation : allocations().takeAllOf(context)) {
        recorder().report(allocation.releasedBy(intern(NameUse::Fixed, "cuCtxDestroy")));
    }
}

}  // namespace gpuprof::cupti
