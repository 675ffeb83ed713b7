// The Recorder's delivery of records to the recordings that own them.
#include "common/recorder.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "common/names.h"

namespace gpuprof {
namespace {

// Batches this small stay in the cache, and spare a new recording the page faults of a large buffer.
constexpr size_t kWakeDrainAt = 4096;
constexpr int64_t kVerdictPatienceNanos = 500'000'000;

Record problemRecord(Record record, Domain domain, const std::string& reason) {
    record.kind = Kind::Problem;
    record.status = static_cast<int32_t>(domain);
    record.detail = intern(NameUse::Detail, reason);
    return record;
}

}  // namespace

void Recorder::deliver(Recording& recording, const Record& record) {
    recording.append(record);
    if (recording.filling.size() == std::min(kWakeDrainAt, recording.capacity / 8 + 1)) wakeDrain();
}

void Recorder::wakeDrain() {
    wakeDrain_ = true;
    filling_.notify_all();
}

void Recorder::settleOne(const Record& record) {
    forEachOwner(record, [&](Recording& recording) {
        if (recording.finish(record)) deliver(recording, record);
    });
    if (record.kind <= Kind::Fill && (record.flags & flag::kTimed) != 0) {
        backlog_.observe(record.end - record.start);
        backlogStuck_ = false;
    }
}

void Recorder::settle(const Record* records, size_t count) noexcept {
    shielded([&] {
        const std::lock_guard lock(mutex_);
        for (size_t i = 0; i < count; i++) settleOne(records[i]);
    });
}

void Recorder::withdraw(const Record& record) noexcept {
    if (record.sequence == 0) return;
    shielded([&] {
        const std::lock_guard lock(mutex_);
        closeLane();
        forEachOwner(record, [&](Recording& recording) {
            if (record.kind == Kind::Kernel) {
                recording.withdrawLaunch(record);
            } else {
                recording.finish(record);
            }
        });
        if (record.kind != Kind::Kernel) return;
        bool numberIsCurrent = true;
        forEach(admitting_, [&](Recording& recording, int) {
            if (record.sequence < std::max(recording.firstSequence, recording.unmutedAtSequence)) {
                numberIsCurrent = false;
            } else if (recording.covers(record)) {
                recording.launchesSeen--;
                recording.filter.takeBack(record.sequence);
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
        forEachOwner(record, [&](Recording& recording) {
            if (recording.stillWants(record)) deliver(recording, record);
        });
    });
}

void Recorder::emitPart(const Record& part, NameId whyNotCounted) noexcept {
    shielded([&] {
        const bool isLaunch = part.kind == Kind::Kernel;
        const std::lock_guard lock(mutex_);
        Record numbered = part;
        numbered.sequence = takeSequence();
        Record note = numbered;
        note.kind = Kind::NotCounted;
        note.detail = whyNotCounted;
        forEachOwner(part, [&](Recording& recording) {
            if (choose(recording, numbered) == Choice::Rejected) return;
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

void Recorder::settleReserved(Record record) noexcept {
    shielded([&] {
        const std::lock_guard lock(mutex_);
        const bool isLaunch = record.kind == Kind::Kernel;
        closeLane();
        forEachOwner(record, [&](Recording& recording) {
            recording.finish(record);
            if (isLaunch) record.launch = recording.launchIds.numberOf(recording.launchesSeen + 1);
            if (choose(recording, record) != Choice::Rejected) deliver(recording, record);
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

// Hardware counting replays or serialises a kernel, so users filter out those that wait for the host. Hence this gives
// Java a moment for its verdict. If Java is held up, as by a collection that waits for this call, the launch is counted
// in case it is wanted.
std::set<std::string> Recorder::countersFor(const Record& launch) {
    for (const int64_t deadline = now() + kVerdictPatienceNanos;;) {
        {
            std::set<std::string> counters;
            bool isDecided = true;
            const std::lock_guard lock(mutex_);
            forEachOwner(launch, [&](const Recording& recording) {
                if (recording.counters.empty() || !recording.stillWants(launch)) return;
                isDecided = isDecided && !recording.isUndecided(launch);
                counters.insert(recording.counters.begin(), recording.counters.end());
            });
            if (!isDecided && now() > deadline) verdictIsLate_ = true;
            if (isDecided || verdictIsLate_) return counters;
            wakeDrain();
        }
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

}  // namespace gpuprof
