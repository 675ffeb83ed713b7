// The Recorder's side of the C API: opening, steering and draining recordings.
#include <algorithm>
#include <chrono>
#include <utility>

#include "common/recorder.h"

namespace gpuprof {
namespace {

// After a large batch the drain thread comes back early, because waking it costs a launching thread a system call.
constexpr size_t kLargeBatch = 1024;
constexpr int64_t kShortPeriodNanos = 2'000'000;

}  // namespace

int Recorder::open(std::unique_ptr<Recording> recording) {
    const std::lock_guard lock(mutex_);
    if (used_ == UINT64_MAX) return -1;
    const int slot = __builtin_ctzll(~used_);
    recording->firstSequence = takeSequence();
    recording->launchIds.skip(0, launches_.seal());
    recording->launchIds.forgetPast();
    recording->hostWaitBase = hostWaits_;
    if (recording->exclusive) recording->mutes = admitting_ | muted_;
    if (recording->backlogPatienceNanos != 0) backlog_.reset();
    slots_[slot] = std::move(recording);
    used_ |= bitOfSlot(slot);
    refresh();
    return slot;
}

void Recorder::setMuted(Recording& recording, bool isMuted) {
    if (std::exchange(recording.isMuted, isMuted) == isMuted) return;
    if (isMuted) {
        recording.mutedAfterLaunch = launches_.seal();
        return;
    }
    recording.unmutedAtSequence = takeSequence();
    recording.launchIds.skip(recording.mutedAfterLaunch, launches_.seal());
    if (recording.outstanding == 0) recording.launchIds.forgetPast();
}

void Recorder::control(int slot, Command command) {
    const std::lock_guard lock(mutex_);
    closeLane();
    Recording& recording = *slots_.at(slot);
    switch (command) {
        case Command::Cut:
            recording.cut = sequence_;
            recording.awaited = recording.outstanding;
            return;
        case Command::Stream:
            recording.exactTimesLeft = UINT64_MAX;
            return;
        case Command::Stop:
            recording.admitting = false;
            break;
        case Command::Release:
            slots_[slot].reset();
            used_ &= ~bitOfSlot(slot);
            forEach(used_, [&](Recording& other, int) { other.mutes &= ~bitOfSlot(slot); });
            break;
        case Command::Listen:
        case Command::StopListening:
            recording.listening = command == Command::Listen;
            break;
    }
    refresh();
}

void Recorder::refresh() {
    uint64_t open = 0;
    muted_ = 0;
    forEach(used_, [&](const Recording& recording, int slot) {
        if (!recording.admitting) return;
        open |= bitOfSlot(slot);
        muted_ |= recording.mutes;
    });
    muted_ &= open;
    admitting_ = open & ~muted_;
    forEach(open, [&](Recording& recording, int slot) { setMuted(recording, (muted_ & bitOfSlot(slot)) != 0); });

    uint32_t wanted = assignedScopes_.empty() ? 0 : kAssignedScopes;
    forEach(muted_, [&](const Recording& recording, int) { wanted |= recording.domains & bitOf(Domain::Memory); });
    forEach(admitting_, [&](const Recording& recording, int) {
        wanted |= recording.domains;
        if (recording.listening) wanted |= kListener;
        if (recording.backlogPatienceNanos != 0) wanted |= kCapsBacklog;
    });
    wanted_ = wanted;
}

void Recorder::drain(int slot, DrainStatus& status) {
    const std::lock_guard lock(mutex_);
    catchUpWithLane();
    Recording& recording = *slots_.at(slot);
    recording.drain(status);
    if (status.count >= kLargeBatch) recordsComeFast_ = true;
    status.hostWaits = hostWaits_ - recording.hostWaitBase;
}

std::optional<NameId> Recorder::undecidedKernel(int slot) {
    const std::lock_guard lock(mutex_);
    return slots_.at(slot)->filter.question();
}

void Recorder::decideKernel(int slot, NameId kernel, bool matches) {
    const std::lock_guard lock(mutex_);
    slots_.at(slot)->decide(kernel, matches);
    verdictIsLate_ = false;
}

void Recorder::assignScope(uint64_t key, const std::optional<Scope>& scope) {
    const std::lock_guard lock(mutex_);
    closeLane();
    if (scope) {
        assignedScopes_[key] = *scope;
    } else {
        assignedScopes_.erase(key);
    }
    refresh();
}

void Recorder::waitForRecords(int64_t nanos) {
    std::unique_lock lock(mutex_);
    // Ending early on any change lets a new recording's shorter flush period take effect.
    const uint64_t used = used_;
    if (std::exchange(recordsComeFast_, false)) nanos = std::min(nanos, kShortPeriodNanos);
    const auto until = std::chrono::steady_clock::now() + std::chrono::nanoseconds(nanos);
    constexpr std::chrono::milliseconds kRecheck(50);
    while (!wakeDrain_ && used_ == used && std::chrono::steady_clock::now() < until) {
        filling_.wait_until(lock, std::min(until, std::chrono::steady_clock::now() + kRecheck));
    }
    wakeDrain_ = false;
}

Demand Recorder::demandOn(BackendId backend) {
    Demand demand;
    const std::lock_guard lock(mutex_);
    forEach(used_, [&](const Recording& recording, int slot) {
        if ((recording.backends & bitOf(backend)) == 0) return;
        demand.domains |= recording.domains;
        if (recording.listening) demand.domains |= bitOf(Domain::Api);
        if ((admitting_ & bitOfSlot(slot)) != 0) {
            demand.counters.insert(recording.counters.begin(), recording.counters.end());
        }
    });
    return demand;
}

uint32_t Recorder::backendsOf(int slot) {
    const std::lock_guard lock(mutex_);
    return slots_.at(slot)->backends;
}

}  // namespace gpuprof
