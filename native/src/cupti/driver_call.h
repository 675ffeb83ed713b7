// What one call of the driver means for the recordings, from its entry to its exit.
#pragma once

#include <optional>

#include "cupti/allocations.h"
#include "cupti/functions.h"
#include "cupti/ledger.h"
#include "cupti/range_profiler.h"

namespace gpuprof::cupti {

class DriverCall {
public:
    DriverCall(const Function& function, const CallbackData& entry);
    void exit(const CallbackData& data, Status result);

private:
    void submit(const CallbackData& data, bool isHidden);
    void submitted(const CallbackData& data, Status result);
    void settleCounted(const CallbackData& data);
    void allocated(const CallbackData& data);
    void report(Kind kind, uint64_t bytes);

    const Function* function_;
    Stream stream_;
    bool isRecorded_ = false;
    Record record_{};
    const Device* device_ = nullptr;
    Ticket ticket_;
    bool hasTurn_ = false;
    bool isCounted_ = false;
    std::optional<LiveAllocations::Allocation> releasing_;
};

}  // namespace gpuprof::cupti
