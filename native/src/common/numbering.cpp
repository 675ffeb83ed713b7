#include "common/numbering.h"

#include <algorithm>

namespace gpuprof {

uint64_t Numbering::takeReturned() {
    const auto lowest = std::min_element(returned_.begin(), returned_.end());
    const uint64_t number = *lowest;
    returned_.erase(lowest);
    return number;
}

void Numbering::giveBack(uint64_t number) {
    if (number == last_) {
        last_--;
    } else if (number < last_) {
        returned_.push_back(number);
    }
}

uint64_t Numbering::seal() {
    returned_.clear();
    return last_;
}

void LaunchIds::forgetPast() {
    for (const Gap& gap : gaps_) skipped_ += gap.size;
    gaps_.clear();
}

uint64_t LaunchIds::idOf(uint64_t number) const {
    uint64_t id = number - skipped_;
    for (const Gap& gap : gaps_) id -= number > gap.after ? gap.size : 0;
    return id;
}

uint64_t LaunchIds::numberOf(uint64_t id) const {
    uint64_t number = id + skipped_;
    for (const Gap& gap : gaps_) number += number > gap.after ? gap.size : 0;
    return number;
}

}  // namespace gpuprof
