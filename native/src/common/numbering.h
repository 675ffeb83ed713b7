// How launches get their numbers, and each recording its own ids for them.
#pragma once

#include <cstdint>
#include <vector>

#include "common/support.h"

namespace gpuprof {

// Counts from 1. A number handed back by a failed launch is used again, so no gap stays.
class Numbering {
public:
    uint64_t take() { return returned_.empty() ? ++last_ : takeReturned(); }
    bool hasGaps() const { return !returned_.empty(); }
    uint64_t last() const { return last_; }
    // Only without gaps.
    void takeNext(uint64_t count) { last_ += count; }
    void giveBack(uint64_t number);
    // Forgets the gaps, and returns the highest number taken.
    uint64_t seal();

private:
    GPUPROF_OFF_PATH uint64_t takeReturned();

    uint64_t last_ = 0;
    std::vector<uint64_t> returned_;
};

// A recording's launch ids: the process's numbers, less those taken before it opened or while it was muted.
class LaunchIds {
public:
    // Leaves out the numbers above `after`, up to and including `last`.
    void skip(uint64_t after, uint64_t last) { gaps_.push_back({after, last - after}); }
    // Only while no launch is in flight: ids from before the latest gap can no longer be told.
    void forgetPast();

    uint64_t idOf(uint64_t number) const;
    uint64_t numberOf(uint64_t id) const;

private:
    struct Gap {
        uint64_t after;
        uint64_t size;
    };

    uint64_t skipped_ = 0;
    std::vector<Gap> gaps_;
};

}  // namespace gpuprof
