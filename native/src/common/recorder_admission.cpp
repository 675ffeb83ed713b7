// What the Recorder does on a submitting thread, before the vendor sees the work.
#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "common/jvm.h"
#include "common/recorder.h"

namespace gpuprof {

void Recorder::stamp(Record& record, const ThreadState& thread, const Scope& scope) {
    record.correlation = thread.apiCall != 0 ? thread.apiCall : record.sequence;
    record.thread = thread.id;
    record.threadName = thread.name;
    record.region = scope.region;
    record.externalId = scope.externalId;
    if (scope.hasExternalId) record.flags |= flag::kHasExternalId;
}

Scope Recorder::scopeOf(const ThreadState& thread) noexcept {
    if (!hasAssignedScopes()) return thread.scope;
    const uint64_t key = jvm::currentKey();
    const std::lock_guard lock(mutex_);
    const auto assigned = assignedScopes_.find(key);
    return assigned == assignedScopes_.end() ? thread.scope : assigned->second;
}

Choice Recorder::choose(Recording& recording, const Record& record) {
    if (!recording.covers(record)) return Choice::Rejected;
    if (record.kind != Kind::Kernel) return Choice::Selected;
    const Choice choice = recording.chooseLaunch(record);
    if (choice == Choice::Undecided && recording.filter.undecided() == 1) wakeDrain();
    return choice;
}

uint64_t Recorder::takeSequence() {
    closeLane();
    return ++sequence_;
}

bool Recorder::admit(Record& record, ThreadState& thread) noexcept {
    record.sequence = 0;
    record.recordings = 0;
    shielded([&] {
        const Scope scope = scopeOf(thread);
        // Hiding a release, from any recording, would turn a recorded allocation into a leak.
        const bool isRelease = record.kind == Kind::Release;
        if (scope.unrecorded && !isRelease) return;

        bool wantsStack = false;
        bool wantsClock = false;
        {
            const std::lock_guard lock(mutex_);
            record.sequence = takeSequence();
            if (record.kind == Kind::Kernel || record.kind == Kind::Graph) record.launch = launches_.take();
            forEach(isRelease ? admitting_ | muted_ : admitting_, [&](Recording& recording, int slot) {
                const Choice choice = choose(recording, record);
                if (choice == Choice::Rejected) return;
                record.recordings |= bitOfSlot(slot);
                recording.expect(record);
                if (recording.isMuted) return;
                recording.prefetchRoom();
                wantsClock = wantsClock || recording.exactTimesLeft != 0;
                wantsStack = wantsStack || recording.callSitesLeft != 0;
                if (choice == Choice::Selected) recording.spendAllowances();
            });
        }
        stamp(record, thread, scope);
        if (wantsStack) record.stack = jvm::currentStack();
        // Reading the clock costs as much as all the rest, and totals do not need it.
        record.submitted = wantsClock ? now() : 0;
    });
    return record.recordings != 0;
}

void Recorder::reserve(Record& place, bool isRelease) noexcept {
    shielded([&] {
        const std::lock_guard lock(mutex_);
        place.sequence = takeSequence();
        place.submitted = now();
        forEach(isRelease ? admitting_ | muted_ : admitting_, [&](Recording& recording, int slot) {
            if ((recording.backends >> place.backend & 1U) == 0) return;
            place.recordings |= bitOfSlot(slot);
            recording.outstanding++;
        });
    });
}

bool Recorder::notifyListeners(CallPhase phase, const Record& call) noexcept {
    ThreadState& thread = threadState();
    if ((wanted_.load(std::memory_order_relaxed) & kListener) == 0 || thread.inUpcall) return false;
    std::vector<std::pair<Upcall, int64_t>> listeners;
    shielded([&] {
        const std::lock_guard lock(mutex_);
        forEach(admitting_, [&](const Recording& recording, int) {
            if (recording.listening && (recording.backends >> call.backend & 1U) != 0 &&
                recording.listensTo(call.name)) {
                listeners.emplace_back(recording.upcall, recording.token);
            }
        });
    });
    thread.inUpcall = true;
    for (const auto& [upcall, token] : listeners) {
        upcall(phase == CallPhase::Entry ? 1 : 0, token, static_cast<int32_t>(call.name),
               static_cast<int64_t>(call.correlation), call.status);
    }
    thread.inUpcall = false;
    return !listeners.empty();
}

void Recorder::noteHostWait() noexcept {
    if (capsBacklog() && !scopeOf(threadState()).unrecorded) hostWaits_.fetch_add(1, std::memory_order_relaxed);
}

void Recorder::waitForRoom(const std::function<void()>& collect, uint64_t longestNanos) noexcept {
    shielded([&] {
        for (int64_t began = 0;;) {
            {
                const std::lock_guard lock(mutex_);
                uint64_t patience = 0;
                forEach(admitting_, [&](const Recording& recording, int) {
                    if (backlog_.isTooLong(recording.outstanding)) {
                        patience = std::max(patience, std::min(longestNanos, recording.backlogPatienceNanos));
                    }
                });
                // The work may depend on something that this thread has yet to do, so never wait twice.
                if (patience != 0 && began != 0 && static_cast<uint64_t>(now() - began) > patience) {
                    backlogStuck_ = true;
                }
                if (patience == 0 || backlogStuck_) return;
            }
            if (began == 0) {
                began = now();
            } else {
                std::this_thread::sleep_for(std::chrono::microseconds(200));
            }
            collect();
        }
    });
}

}  // namespace gpuprof
