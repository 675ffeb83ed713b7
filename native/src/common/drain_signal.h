// Calls Java's drain thread before its period is over. The Recorder's lock guards it.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace gpuprof {

class DrainSignal {
public:
    void raise() {
        if (!std::exchange(isRaised_, true)) raised_.notify_all();
    }

    // Makes it work out its period anew, if it is in the middle of one.
    void endWait() {
        if (isAwaited_) raise();
    }

    void await(std::unique_lock<std::mutex>& lock, std::chrono::nanoseconds longest) {
        isAwaited_ = true;
        // A longer wait would overflow the clock.
        raised_.wait_for(lock, std::min<std::chrono::nanoseconds>(longest, std::chrono::hours(24)),
                         [&] { return isRaised_; });
        isAwaited_ = false;
        isRaised_ = false;
    }

private:
    std::condition_variable raised_;
    bool isAwaited_ = false;
    bool isRaised_ = false;
};

}  // namespace gpuprof
