// For the two locks that a launch outside the lane takes. They are mostly held for nanoseconds, and a mutex's second
// atomic operation, on unlocking, is a measurable share of a launch.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "common/support.h"

namespace gpuprof {

class SpinLock {
public:
    void lock() {
        if (held_.exchange(true, std::memory_order_acquire)) wait();
    }

    bool try_lock() { return !held_.exchange(true, std::memory_order_acquire); }

    void unlock() { held_.store(false, std::memory_order_release); }

private:
    // The holder may have been pre-empted, perhaps by us, so spinning soon gives way to sleeping.
    GPUPROF_OFF_PATH void wait() {
        for (int tries = 0; held_.load(std::memory_order_relaxed) || !try_lock(); tries++) {
            if (tries > 2000) std::this_thread::sleep_for(std::chrono::microseconds(20));
        }
    }

    std::atomic<bool> held_{false};
};

}  // namespace gpuprof
