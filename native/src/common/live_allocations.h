// Device memory by address, for vendors whose release names neither its size nor its device.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "common/record.h"

namespace gpuprof {

class LiveAllocations {
public:
    static constexpr size_t kMost = size_t{1} << 20;

    struct Allocation {
        BackendId backend;
        NameId device;
        uint64_t bytes;
        uint64_t handle;
        const void* holder;  // what takes the memory with it when it goes, or null

        static Allocation of(const Record& allocation, const void* holder = nullptr);
        Record releasedBy(NameId function) const;
    };

    explicit LiveAllocations(size_t most = kMost) : most_(most) {}

    // Past the bound its release would go unseen, so values of memory then fail.
    void add(uint64_t address, const Allocation& allocation);
    // Take it out before the driver frees it, since another thread may get the address at once.
    std::optional<Allocation> take(uint64_t address);
    std::vector<Allocation> takeAllOf(const void* holder);
    void clear();

private:
    const size_t most_;
    std::mutex mutex_;
    std::unordered_map<uint64_t, Allocation> live_;
};

}  // namespace gpuprof
