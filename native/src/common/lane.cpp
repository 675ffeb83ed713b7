#include "common/lane.h"

#include <utility>

namespace gpuprof {

uint64_t Lane::open(const Record& first, uint64_t exactTimes) {
    ring_.resize(kSize);
    first_ = first;
    // Leaving out a place makes the last owner's ticket void.
    firstPlace_ = ++counted_;
    exactUntil_ = firstPlace_ + std::min(exactTimes, kClosed);
    taken_ = firstPlace_;
    finished_ = firstPlace_;
    entered_ = firstPlace_;
    return firstPlace_;
}

uint64_t Lane::countNew() {
    const uint64_t before = std::exchange(counted_, entered_.load());
    return counted_ - before;
}

uint64_t Lane::closeAndCountNew() {
    const uint64_t before = std::exchange(counted_, entered_.fetch_or(kClosed));
    return counted_ - before;
}

Record Lane::takeUnfinished() {
    finish();
    return recordAt(taken_++);
}

Record Lane::recordAt(uint64_t place) const {
    const Launch& launch = ring_[place % kSize];
    Record record = first_;
    record.sequence += place - firstPlace_;
    record.launch += place - firstPlace_;
    record.correlation = record.sequence;
    record.submitted = launch.submitted;
    record.start = launch.start;
    record.end = launch.end;
    std::copy_n(launch.workItems, 3, record.workItems);
    std::copy_n(launch.groupSize, 3, record.groupSize);
    record.name = launch.name;
    record.detail = launch.detail;
    record.device = launch.device;
    record.queue = launch.queue;
    return record;
}

}  // namespace gpuprof
