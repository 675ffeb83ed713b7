// A ring in which one thread notes its launches without the Recorder's lock, and without making their records.
//
// Places are counted from the start of the process, and never used twice. The thread that owns the lane holds a
// ticket: the next place. One exchange both takes that place and shows that the lane is still the thread's.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "common/record.h"
#include "common/support.h"

namespace gpuprof {

class Lane {
public:
    static constexpr uint64_t kSize = 8192;

    // What may differ between a lane's launches. The fields are those of Record.
    struct Launch {
        int64_t submitted;
        int64_t start;
        int64_t end;
        uint64_t workItems[3];
        uint32_t groupSize[3];
        NameId name;
        NameId detail;
        NameId device;
        uint32_t queue;
    };

    // The owner's side takes no lock.

    // A blank launch, which must end with finish() or takeUnfinished(). Null, and the ticket is void, if the lane is
    // closed or full, or if the driver has called back into this thread from inside a launch.
    Launch* enter(uint64_t& ticket) {
        uint64_t place = ticket;
        if (place - taken_.load(std::memory_order_acquire) >= kSize ||
            finished_.load(std::memory_order_relaxed) != place ||
            !entered_.compare_exchange_strong(place, place + 1, std::memory_order_relaxed)) {
            ticket = 0;
            return nullptr;
        }
        ticket = place + 1;
        prefetch(place + 2);
        Launch& launch = ring_[place % kSize];
        launch = {};
        if (place < exactUntil_) launch.submitted = now();
        return &launch;
    }
    bool isHalfFull(uint64_t ticket) const { return ticket - taken_.load(std::memory_order_relaxed) == kSize / 2; }
    void finish() { finished_.store(finished_.load(std::memory_order_relaxed) + 1, std::memory_order_release); }

    // The rest needs the Recorder's lock.

    bool isOpen() const { return (entered_.load(std::memory_order_relaxed) & kClosed) == 0; }
    // Closed, and every launch has been taken.
    bool isFree() const { return !isOpen() && taken_.load(std::memory_order_relaxed) == counted_; }
    // Only while free. Records will be copies of `first`, numbered on from it. Returns the ticket.
    uint64_t open(const Record& first, uint64_t exactTimes);
    // How many launches have entered since either was last called. Only while open.
    uint64_t countNew();
    uint64_t closeAndCountNew();
    // Gives the record of each launch that has been counted and has finished.
    template <class Visit>
    void takeFinished(const Visit& visit);
    // For the owner, once the lane is closed and the finished launches are taken.
    Record takeUnfinished();

private:
    static constexpr uint64_t kClosed = uint64_t{1} << 63;

    // The drain thread's core read the ring last.
    void prefetch(uint64_t place) const {
        const Launch& launch = ring_[place % kSize];
        __builtin_prefetch(&launch.submitted, 1);
        __builtin_prefetch(&launch.queue, 1);
    }
    Record recordAt(uint64_t place) const;

    // Each is the first place that has not got so far.
    alignas(64) std::atomic<uint64_t> entered_{kClosed};
    std::atomic<uint64_t> finished_{0};
    std::atomic<uint64_t> taken_{0};
    uint64_t exactUntil_ = 0;
    std::vector<Launch> ring_;

    alignas(64) uint64_t counted_ = 0;
    uint64_t firstPlace_ = 0;
    Record first_{};
};

template <class Visit>
void Lane::takeFinished(const Visit& visit) {
    const uint64_t end = std::min(counted_, finished_.load(std::memory_order_acquire));
    uint64_t place = taken_.load(std::memory_order_relaxed);
    if (place == end) return;
    for (; place != end; place++) {
        Record record = recordAt(place);
        record.flags |= flag::kTimed;
        visit(record);
    }
    taken_.store(end, std::memory_order_release);
}

}  // namespace gpuprof
