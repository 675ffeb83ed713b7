#include "common/recorder.h"

#include <chrono>
#include <thread>
#include <utility>

#include "common/names.h"

namespace gpuprof {
namespace {

constexpr uint64_t bitOfSlot(int slot) { return uint64_t{1} << slot; }

void finish(Recording& recording, const Record& record) {
    recording.outstanding--;
    if (record.sequence <= recording.cut) recording.awaited--;
}

Record problemRecord(Record record, Domain domain, const std::string& reason) {
    record.kind = Kind::Problem;
    record.status = static_cast<int32_t>(domain);
    record.detail = intern(NameUse::Detail, reason);
    return record;
}

}  // namespace

int64_t Recorder::Java::ask(Question question, const Record& about) const {
    ThreadState& thread = threadState();
    const bool before = std::exchange(thread.inUpcall, true);
    const int64_t answer = upcall(static_cast<int32_t>(question), token, static_cast<int32_t>(about.name),
                                  static_cast<int64_t>(about.correlation), about.status);
    thread.inUpcall = before;
    return answer;
}

template <class Visit>
void Recorder::forEach(uint64_t slots, const Visit& visit) {
    for (; slots != 0; slots &= slots - 1) {
        const int slot = __builtin_ctzll(slots);
        visit(*slots_[slot], slot);
    }
}

// A slot may have been given up and reused since the record was admitted.
template <class Visit>
void Recorder::forEachOwner(const Record& record, const Visit& visit) {
    forEach(record.recordings & used_, [&](Recording& recording, int) {
        if (record.sequence >= recording.firstSequence) visit(recording);
    });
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

bool Recorder::admit(Record& record) noexcept {
    record.sequence = 0;
    record.recordings = 0;
    shielded([&] {
        ThreadState& thread = threadState();
        const Scope scope =
            (wanted_.load(std::memory_order_relaxed) & kAsksForScope) == 0 ? thread.scope : askForScope(thread);
        // Hiding a release would turn a recorded allocation into a leak.
        if (scope.unrecorded && record.kind != Kind::Release) return;
        record.thread = thread.id;
        record.threadName = thread.name;
        record.region = scope.region;
        record.externalId = scope.externalId;
        if (scope.hasExternalId) record.flags |= flag::kHasExternalId;

        const bool isLaunch = record.kind == Kind::Kernel;
        Java wantsCallSite{};
        bool isKept = false;
        {
            std::unique_lock lock(mutex_);
            if (isLaunch && (wanted_.load(std::memory_order_relaxed) & kFiltersNames) != 0) {
                learnVerdicts(lock, record, admitting_);
            }
            if (isLaunch || record.kind == Kind::Graph) record.launch = launches_.take();
            record.sequence = ++sequence_;
            forEach(admitting_, [&](Recording& recording, int slot) {
                if (!recording.covers(record) || (isLaunch && !recording.selectLaunch(record))) return;
                record.recordings |= bitOfSlot(slot);
                recording.outstanding++;
                recording.launchesSelected += isLaunch ? 1 : 0;
                if (recording.activitiesLeft > 0) {
                    recording.activitiesLeft--;
                    isKept = true;
                }
                if (recording.callSitesLeft > 0) {
                    recording.callSitesLeft--;
                    wantsCallSite = {recording.upcall, recording.token};
                }
            });
        }
        record.correlation = thread.apiCall != 0 ? thread.apiCall : record.sequence;
        if (wantsCallSite.upcall != nullptr) {
            record.callSite = static_cast<NameId>(wantsCallSite.ask(Question::CallSite, record));
        }
        // Reading the precise clock costs as much as all the rest, and totals do not need it.
        if (record.recordings != 0) record.submitted = now(isKept ? CLOCK_MONOTONIC : CLOCK_MONOTONIC_COARSE);
    });
    return record.recordings != 0;
}

void Recorder::deliver(Recording& recording, const Record& record) {
    recording.append(record);
    if (recording.filling.size() == recording.capacity / 8 + 1) {
        wakeDrain_ = true;
        filling_.notify_all();
    }
}

void Recorder::settle(const Record* records, size_t count) noexcept {
    shielded([&] {
        const std::lock_guard lock(mutex_);
        for (const Record* record = records; record != records + count; record++) {
            forEachOwner(*record, [&](Recording& recording) {
                finish(recording, *record);
                deliver(recording, *record);
            });
            if (record->kind <= Kind::Fill && (record->flags & flag::kTimed) != 0) {
                backlog_.observe(record->end - record->start);
                backlogStuck_ = false;
            }
        }
    });
}

void Recorder::withdraw(const Record& record) noexcept {
    if (record.sequence == 0) return;
    shielded([&] {
        const std::lock_guard lock(mutex_);
        forEachOwner(record, [&](Recording& recording) {
            finish(recording, record);
            recording.launchesSelected -= record.kind == Kind::Kernel ? 1 : 0;
        });
        if (record.kind != Kind::Kernel) return;
        bool numberIsCurrent = true;
        forEach(admitting_, [&](Recording& recording, int) {
            if (record.sequence < recording.firstSequence) {
                numberIsCurrent = false;
            } else if (recording.covers(record)) {
                recording.unselectLaunch(record);
            }
        });
        if (numberIsCurrent) launches_.giveBack(record.launch);
    });
}

void Recorder::lose(const Record& record, const std::string& reason) noexcept {
    settle(problemRecord(record, domainOf(record.kind), reason));
}

void Recorder::emit(const Record& record) noexcept {
    shielded([&] {
        const std::lock_guard lock(mutex_);
        forEachOwner(record, [&](Recording& recording) { deliver(recording, record); });
    });
}

void Recorder::emitPart(const Record& part, NameId whyNotCounted) noexcept {
    shielded([&] {
        const bool isLaunch = part.kind == Kind::Kernel;
        std::unique_lock lock(mutex_);
        if (isLaunch) learnVerdicts(lock, part, part.recordings);
        Record numbered = part;
        numbered.sequence = ++sequence_;
        Record note = numbered;
        note.kind = Kind::NotCounted;
        note.detail = whyNotCounted;
        forEachOwner(part, [&](Recording& recording) {
            if (!recording.covers(numbered) || (isLaunch && !recording.selectLaunch(numbered))) return;
            recording.launchesSelected += isLaunch ? 1 : 0;
            if (isLaunch && !recording.counters.empty()) deliver(recording, note);
            deliver(recording, numbered);
        });
    });
}

void Recorder::report(Record record) noexcept {
    if (wants(domainOf(record.kind)) && admit(record)) settle(record);
}

void Recorder::distrust(BackendId backend, Domain domain, const std::string& reason) noexcept {
    shielded([&] {
        const Record problem = problemRecord({}, domain, reason);
        const std::lock_guard lock(mutex_);
        forEach(used_, [&](Recording& recording, int) {
            const bool affected = recording.admitting || recording.outstanding > 0;
            if (affected && (recording.backends & bitOf(backend)) != 0) deliver(recording, problem);
        });
    });
}

void Recorder::reserve(Record& place) noexcept {
    shielded([&] {
        const std::lock_guard lock(mutex_);
        place.sequence = ++sequence_;
        place.submitted = now();
        forEach(admitting_, [&](Recording& recording, int slot) {
            if ((recording.backends >> place.backend & 1U) == 0) return;
            place.recordings |= bitOfSlot(slot);
            recording.outstanding++;
        });
    });
}

void Recorder::settleReserved(Record record) noexcept {
    shielded([&] {
        std::unique_lock lock(mutex_);
        const bool isLaunch = record.kind == Kind::Kernel;
        if (isLaunch) learnVerdicts(lock, record, record.recordings);
        forEachOwner(record, [&](Recording& recording) {
            finish(recording, record);
            if (isLaunch) record.launch = recording.launchBase + recording.launchesSeen + 1;
            if (!recording.covers(record) || (isLaunch && !recording.selectLaunch(record))) return;
            recording.launchesSelected += isLaunch ? 1 : 0;
            deliver(recording, record);
        });
        if (isLaunch && (record.flags & flag::kTimed) != 0) {
            backlog_.observe(record.end - record.start);
            backlogStuck_ = false;
        }
    });
}

uint64_t Recorder::ownersOf(const Record& record) {
    uint64_t owners = 0;
    const std::lock_guard lock(mutex_);
    forEach(record.recordings & used_, [&](const Recording& recording, int slot) {
        if (record.sequence >= recording.firstSequence) owners |= bitOfSlot(slot);
    });
    return owners;
}

std::set<std::string> Recorder::countersFor(const Record& launch) {
    std::set<std::string> counters;
    const std::lock_guard lock(mutex_);
    forEachOwner(launch, [&](const Recording& recording) {
        counters.insert(recording.counters.begin(), recording.counters.end());
    });
    return counters;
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

int Recorder::open(std::unique_ptr<Recording> recording) {
    const std::lock_guard lock(mutex_);
    if (used_ == UINT64_MAX) return -1;
    const int slot = __builtin_ctzll(~used_);
    recording->firstSequence = ++sequence_;
    recording->launchBase = launches_.seal();
    recording->hostWaitBase = hostWaits_;
    if (recording->exclusive) {
        recording->muted = admitting_;
        recording->numberingBefore = launches_;
    }
    if (recording->backlogPatienceNanos != 0) backlog_.reset();
    slots_[slot] = std::move(recording);
    used_ |= bitOfSlot(slot);
    refresh();
    return slot;
}

void Recorder::stop(Recording& recording) {
    if (std::exchange(recording.admitting, false) && recording.numberingBefore) {
        launches_ = *recording.numberingBefore;
    }
}

void Recorder::control(int slot, Command command) {
    const std::lock_guard lock(mutex_);
    Recording& recording = *slots_.at(slot);
    switch (command) {
        case Command::Cut:
            recording.cut = sequence_;
            recording.awaited = recording.outstanding;
            return;
        case Command::Stream:
            recording.activitiesLeft = UINT64_MAX;
            return;
        case Command::Stop:
            stop(recording);
            break;
        case Command::Release:
            stop(recording);
            slots_[slot].reset();
            used_ &= ~bitOfSlot(slot);
            forEach(used_, [&](Recording& other, int) { other.muted &= ~bitOfSlot(slot); });
            break;
        case Command::Listen:
        case Command::StopListening:
            recording.listening = command == Command::Listen;
            break;
        case Command::AskForScope:
        case Command::StopAskingForScope:
            recording.asksForScope = command == Command::AskForScope;
            break;
    }
    refresh();
}

void Recorder::refresh() {
    uint64_t muted = 0;
    admitting_ = 0;
    forEach(used_, [&](const Recording& recording, int slot) {
        if (!recording.admitting) return;
        admitting_ |= bitOfSlot(slot);
        muted |= recording.muted;
    });
    admitting_ &= ~muted;
    uint32_t wanted = 0;
    forEach(admitting_, [&](const Recording& recording, int) {
        wanted |= recording.domains;
        if (recording.filtersNames) wanted |= kFiltersNames;
        if (recording.listening) wanted |= kListener;
        if (recording.asksForScope) wanted |= kAsksForScope;
        if (recording.backlogPatienceNanos != 0) wanted |= kCapsBacklog;
    });
    wanted_ = wanted;
}

void Recorder::drain(int slot, DrainStatus& status) {
    const std::lock_guard lock(mutex_);
    Recording& recording = *slots_.at(slot);
    recording.drain(status);
    status.hostWaits = hostWaits_ - recording.hostWaitBase;
}

void Recorder::waitForRecords(int64_t nanos) {
    std::unique_lock lock(mutex_);
    // Ending early on any change lets a new recording's shorter flush period take effect.
    const uint64_t used = used_;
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
