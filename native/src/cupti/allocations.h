// Device memory that was allocated while recording, so that its release can name its size.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "common/record.h"
#include "common/support.h"
#include "cupti/abi.h"

namespace gpuprof::cupti {

class Allocations {
public:
    struct Allocation {
        Context context;  // null if it outlives its context
        NameId device;
        uint64_t bytes;
        uint64_t handle;
    };

    // `record` has its name, device and amount.
    void allocated(uint64_t address, Context context, Record record);
    // Take it out before the driver frees it, since another thread may get the address at once.
    std::optional<Allocation> take(uint64_t address);
    void putBack(uint64_t address, const Allocation& allocation);
    static void released(const Allocation& allocation, NameId function);
    void destroying(Context context);
    void clear();

private:
    std::mutex mutex_;
    std::unordered_map<uint64_t, Allocation> live_;
};

inline Allocations& allocations() { return immortal<Allocations>(); }

}  // namespace gpuprof::cupti
