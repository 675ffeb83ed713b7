// The Recorder's delivery of records to the recordings that own them.
#include "common/recorder.h"

#include <algorithm>

#include "common/names.h"

namespace gpuprof {
namespace {

// Batches this small stay in the cache, and spare a new recording the page faults of a large buffer.
constexpr size_t kWakeDrainAt = 4096;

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
        finish(recording, record);
        deliver(recording, record);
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
        numbered.sequence = takeSequence();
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

void Recorder::settleReserved(Record record) noexcept {
    shielded([&] {
        std::unique_lock lock(mutex_);
        const bool isLaunch = record.kind == Kind::Kernel;
        if (isLaunch) learnVerdicts(lock, record, record.recordings);
        closeLane();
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

}  // namespace gpuprof
