// What the Recorder does on a submitting thread, before the vendor sees the work.
#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "common/recorder.h"

namespace gpuprof {
namespace {

bool takeOne(uint64_t& left) {
    if (left == 0) return false;
    left--;
    return true;
}

}  // namespace

void Recorder::stamp(Record& record, const ThreadState& thread, const Scope& scope) {
    record.correlation = thread.apiCall != 0 ? thread.apiCall : record.sequence;
    record.thread = thread.id;
    record.threadName = thread.name;
    record.region = scope.region;
    record.externalId = scope.externalId;
    if (scope.hasExternalId) record.flags |= flag::kHasExternalId;
}

int64_t Recorder::Java::ask(Question question, const Record& about) const {
    ThreadState& thread = threadState();
    const bool before = std::exchange(thread.inUpcall, true);
    const int64_t answer = upcall(static_cast<int32_t>(question), token, static_cast<int32_t>(about.name),
                                  static_cast<int64_t>(about.correlation), about.status);
    thread.inUpcall = before;
    return answer;
}

template <class Test>
std::vector<Recorder::Java> Recorder::admittingWhere(const Test& test) {
    std::vector<Java> found;
    const std::lock_guard lock(mutex_);
    forEach(admitting_, [&](const Recording& recording, int) {
        if (test(recording)) found.push_back({recording.upcall, recording.token});
    });
    return found;
}

// A virtual thread changes carriers, so its region cannot live in native thread-local storage.
// Java answers by setting the scope, which holds for this one record.
Scope Recorder::askForScope(ThreadState& thread) {
    const Scope own = thread.scope;
    for (const Java& java : admittingWhere([](const Recording& recording) { return recording.asksForScope; })) {
        if (java.ask(Question::Scope, {}) != 0) break;
    }
    return std::exchange(thread.scope, own);
}

// Java's regular expressions decide, once for each kernel name and recording.
void Recorder::learnVerdicts(std::unique_lock<SpinLock>& lock, const Record& launch, const uint64_t& among) {
    for (;;) {
        int asking = -1;
        forEach(among & used_, [&](const Recording& recording, int slot) {
            if (recording.mustAskAbout(launch.name)) asking = slot;
        });
        if (asking < 0) return;
        const Java java{slots_[asking]->upcall, slots_[asking]->token};
        const uint64_t identity = slots_[asking]->firstSequence;
        lock.unlock();
        const bool matches = java.ask(Question::MatchesKernel, launch) != 0;
        lock.lock();
        if (slots_[asking] && slots_[asking]->firstSequence == identity) {
            slots_[asking]->nameVerdicts_[launch.name] = matches;
        }
    }
}

uint64_t Recorder::takeSequence() {
    closeLane();
    return ++sequence_;
}

bool Recorder::admit(Record& record, ThreadState& thread) noexcept {
    record.sequence = 0;
    record.recordings = 0;
    shielded([&] {
        const Scope scope = asksForScope() ? askForScope(thread) : thread.scope;
        // Hiding a release would turn a recorded allocation into a leak.
        if (scope.unrecorded && record.kind != Kind::Release) return;

        const bool isLaunch = record.kind == Kind::Kernel;
        Java wantsCallSite{};
        bool wantsClock = false;
        {
            std::unique_lock lock(mutex_);
            if (isLaunch && (wanted_.load(std::memory_order_relaxed) & kFiltersNames) != 0) {
                learnVerdicts(lock, record, admitting_);
            }
            record.sequence = takeSequence();
            if (isLaunch || record.kind == Kind::Graph) record.launch = launches_.take();
            forEach(admitting_, [&](Recording& recording, int slot) {
                if (!recording.covers(record) || (isLaunch && !recording.selectLaunch(record))) return;
                record.recordings |= bitOfSlot(slot);
                recording.outstanding++;
                recording.launchesSelected += isLaunch ? 1 : 0;
                recording.prefetchRoom();
                if (takeOne(recording.exactTimesLeft)) wantsClock = true;
                if (takeOne(recording.callSitesLeft)) wantsCallSite = {recording.upcall, recording.token};
            });
        }
        stamp(record, thread, scope);
        if (wantsCallSite.upcall != nullptr) {
            record.callSite = static_cast<NameId>(wantsCallSite.ask(Question::CallSite, record));
        }
        // Reading the clock costs as much as all the rest, and totals do not need it.
        record.submitted = wantsClock ? now() : 0;
    });
    return record.recordings != 0;
}

void Recorder::reserve(Record& place) noexcept {
    shielded([&] {
        const std::lock_guard lock(mutex_);
        place.sequence = takeSequence();
        place.submitted = now();
        forEach(admitting_, [&](Recording& recording, int slot) {
            if ((recording.backends >> place.backend & 1U) == 0) return;
            place.recordings |= bitOfSlot(slot);
            recording.outstanding++;
        });
    });
}

bool Recorder::notifyListeners(Question entryOrExit, const Record& call) noexcept {
    if ((wanted_.load(std::memory_order_relaxed) & kListener) == 0 || threadState().inUpcall) return false;
    bool any = false;
    shielded([&] {
        const auto listens = [&](const Recording& recording) {
            return recording.listening && (recording.backends >> call.backend & 1U) != 0 &&
                   recording.listensTo(call.name);
        };
        for (const Java& java : admittingWhere(listens)) {
            java.ask(entryOrExit, call);
            any = true;
        }
    });
    return any;
}

void Recorder::noteHostWait() noexcept {
    if (capsBacklog() && !threadState().scope.unrecorded) hostWaits_.fetch_add(1, std::memory_order_relaxed);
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
