// The table of recordings. A set of them is a mask with one bit for each slot. The Recorder's lock guards it.
#pragma once

#include <array>
#include <memory>

#include "common/recording.h"

namespace gpuprof {

constexpr uint64_t bitOfSlot(int slot) { return uint64_t{1} << slot; }

class Slots {
public:
    bool isFull() const { return used_ == UINT64_MAX; }
    // An exclusive recording mutes those that were open before it, until it stops.
    int add(std::unique_ptr<Recording> recording, bool isExclusive, Order& order);
    // It admits no more, but still gets what it has admitted.
    void stop(int slot, Order& order);
    std::unique_ptr<Recording> remove(int slot, Order& order);

    Recording& at(int slot) const { return *slots_.at(slot).recording; }

    uint64_t used() const { return used_; }
    uint64_t open() const { return open_; }
    uint64_t admitting() const { return admitting_; }  // open, and not muted

    uint64_t ownersOf(const Record& record) const {
        uint64_t owners = 0;
        forEach(record.recordings & used_, [&](const Recording& recording, int slot) {
            if (recording.existedAt(record.sequence)) owners |= bitOfSlot(slot);
        });
        return owners;
    }

    template <class Visit>
    void forEach(uint64_t slots, const Visit& visit) const {
        for (; slots != 0; slots &= slots - 1) {
            const int slot = __builtin_ctzll(slots);
            visit(*slots_[slot].recording, slot);
        }
    }

    template <class Visit>
    void forEachOwner(const Record& record, const Visit& visit) const {
        forEach(ownersOf(record), [&](Recording& recording, int) { visit(recording); });
    }

private:
    struct Slot {
        std::unique_ptr<Recording> recording;
        uint64_t mutes = 0;
    };

    void updateMuting(Order& order);

    std::array<Slot, 64> slots_;
    uint64_t used_ = 0;
    uint64_t open_ = 0;
    uint64_t admitting_ = 0;
};

}  // namespace gpuprof
