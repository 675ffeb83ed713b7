#include "common/slots.h"

#include <utility>

namespace gpuprof {

int Slots::add(std::unique_ptr<Recording> recording, bool isExclusive, Order& order) {
    const int slot = __builtin_ctzll(~used_);
    slots_[slot] = {std::move(recording), isExclusive ? open_ : 0};
    used_ |= bitOfSlot(slot);
    open_ |= bitOfSlot(slot);
    updateMuting(order);
    return slot;
}

void Slots::stop(int slot, Order& order) {
    open_ &= ~bitOfSlot(slot);
    updateMuting(order);
}

std::unique_ptr<Recording> Slots::remove(int slot, Order& order) {
    stop(slot, order);
    used_ &= ~bitOfSlot(slot);
    for (Slot& other : slots_) other.mutes &= ~bitOfSlot(slot);
    return std::move(slots_.at(slot).recording);
}

void Slots::updateMuting(Order& order) {
    admitting_ = open_;
    forEach(open_, [&](const Recording&, int slot) { admitting_ &= ~slots_[slot].mutes; });
    forEach(open_,
            [&](Recording& recording, int slot) { recording.setMuted((admitting_ & bitOfSlot(slot)) == 0, order); });
}

}  // namespace gpuprof
