// The Recorder's side of the lane. Its launches are numbered and counted after the fact, which is sound because
// whatever else takes a number, or changes what is admitted, closes the lane first.
#include <algorithm>

#include "common/recorder.h"

namespace gpuprof {

void Recorder::offerLane(BackendId backend, ThreadState& thread) noexcept {
    if (thread.scope.unrecorded || thread.apiCall != 0) return;
    shielded([&] {
        const std::lock_guard lock(mutex_);
        closeLane();
        if (!lane_.isFree() || __builtin_popcountll(admitting_) != 1 || launches_.hasGaps()) return;
        if (hasAssignedScopes()) return;
        Recording& recording = *slots_[__builtin_ctzll(admitting_)];
        if (!recording.takesLaunchesUnasked() || (recording.backends & bitOf(backend)) == 0) return;
        // The lane hands over thousands of records at once.
        if (recording.capacity < 4 * Lane::kSize) return;

        Record first{};
        first.kind = Kind::Kernel;
        first.backend = static_cast<uint8_t>(backend);
        first.sequence = sequence_ + 1;
        first.launch = launches_.last() + 1;
        first.recordings = admitting_;
        stamp(first, thread, thread.scope);
        thread.laneTicket = lane_.open(first, recording.exactTimesLeft);
    });
}

Record Recorder::leaveLane() noexcept {
    const std::lock_guard lock(mutex_);
    shielded([&] { closeLane(); });
    return lane_.takeUnfinished();
}

void Recorder::wakeDrainForLane() noexcept {
    const std::lock_guard lock(mutex_);
    wakeDrain();
}

void Recorder::closeLane() {
    if (lane_.isOpen()) admitFromLane(lane_.closeAndCountNew());
    if (!lane_.isFree()) settleFromLane();
}

void Recorder::catchUpWithLane() {
    if (lane_.isOpen()) admitFromLane(lane_.countNew());
    settleFromLane();
}

void Recorder::admitFromLane(uint64_t launches) {
    sequence_ += launches;
    launches_.takeNext(launches);
    forEach(admitting_, [&](Recording& recording, int) {
        recording.launchesSeen += launches;
        recording.launchesSelected += launches;
        recording.outstanding += launches;
        recording.exactTimesLeft -= std::min(launches, recording.exactTimesLeft);
    });
}

void Recorder::settleFromLane() {
    // A failure must not end the loop, or its records would be settled again.
    lane_.takeFinished([&](const Record& record) { shielded([&] { settleOne(record); }); });
}

}  // namespace gpuprof
