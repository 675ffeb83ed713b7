// Estimates how much device time is queued, so that JMH can cap it.
#pragma once

#include <cstdint>

namespace gpuprof {

class Backlog {
public:
    void observe(int64_t commandNanos) {
        meanNanos_ = meanNanos_ < 0 ? commandNanos : meanNanos_ + (commandNanos - meanNanos_) / 16;
    }

    void reset() { meanNanos_ = -1; }

    bool isTooLong(uint64_t commands) const {
        if (commands <= kAlwaysAllowed) return false;
        if (meanNanos_ < 0) return commands > kAllowedUnmeasured;
        return commands > kNeverExceeded || static_cast<int64_t>(commands) * meanNanos_ > kLongestNanos;
    }

private:
    // Enough to keep a device fed; little enough that an iteration ends soon after its time.
    static constexpr uint64_t kAlwaysAllowed = 4;
    static constexpr uint64_t kAllowedUnmeasured = 32;
    static constexpr uint64_t kNeverExceeded = 16'384;
    static constexpr int64_t kLongestNanos = 100'000'000;

    int64_t meanNanos_ = -1;
};

}  // namespace gpuprof
