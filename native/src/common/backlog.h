// Estimates how much device time is queued, so that JMH can cap it. The Recorder's lock guards it.
#pragma once

#include <cstdint>

#include "common/record.h"

namespace gpuprof {

class Backlog {
public:
    // Takes every record that is settled.
    void observe(const Record& record) {
        if (record.kind > Kind::Fill || (record.flags & flag::kTimed) == 0) return;
        const int64_t nanos = record.end - record.start;
        meanNanos_ = meanNanos_ < 0 ? nanos : meanNanos_ + (nanos - meanNanos_) / 16;
        isStuck_ = false;
    }

    void reset() { meanNanos_ = -1; }

    // Whether a thread that has waited this long for room should go on waiting.
    bool holdsBack(uint64_t commands, uint64_t waitedNanos, uint64_t patienceNanos) {
        if (patienceNanos == 0 || !isTooLong(commands)) return false;
        // The work may depend on something that the thread has yet to do, so nobody waits again until some has ended.
        if (waitedNanos > patienceNanos) isStuck_ = true;
        return !isStuck_;
    }

private:
    // Enough to keep a device fed; little enough that an iteration ends soon after its time.
    static constexpr uint64_t kAlwaysAllowed = 4;
    static constexpr uint64_t kAllowedUnmeasured = 32;
    static constexpr uint64_t kNeverExceeded = 16'384;
    static constexpr int64_t kLongestNanos = 100'000'000;

    bool isTooLong(uint64_t commands) const {
        if (commands <= kAlwaysAllowed) return false;
        if (meanNanos_ < 0) return commands > kAllowedUnmeasured;
        return commands > kNeverExceeded || static_cast<int64_t>(commands) * meanNanos_ > kLongestNanos;
    }

    int64_t meanNanos_ = -1;
    bool isStuck_ = false;
};

}  // namespace gpuprof
