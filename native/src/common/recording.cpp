#include "common/recording.h"

#include <algorithm>
#include <utility>

#include "common/names.h"

namespace gpuprof {

Recording::Recording(const Options& spec, Upcall java)
    : upcall(java),
      token(static_cast<int64_t>(spec.number("token"))),
      domains(static_cast<uint32_t>(spec.number("domains"))),
      backends(static_cast<uint32_t>(spec.number("backends"))),
      device(static_cast<NameId>(spec.number("device"))),
      filter(spec),
      counters(spec.all("counter")),
      callSitesLeft(spec.number("callSites")),
      exactTimesLeft(spec.number("activityLimit")),
      backlogPatienceNanos(spec.number("backlogPatience")),
      exclusive(spec.number("exclusive") != 0),
      capacity(std::max<size_t>(1, spec.number("bufferBytes") / sizeof(Record))) {
    for (const auto& function : spec.all("function")) functions.push_back(intern(NameUse::Fixed, function));
}

bool Recording::covers(const Record& record) const {
    if (record.kind == Kind::Graph) return (backends >> record.backend & 1U) != 0;
    if ((domains & bitOf(domainOf(record.kind))) == 0) return false;
    if (record.kind != Kind::Mark && (backends >> record.backend & 1U) == 0) return false;
    if (record.kind == Kind::ApiCall) return listensTo(record.name);
    // A launch on another device still takes a launch id.
    return record.kind == Kind::Kernel || device == kNoName || record.device == kNoName || record.device == device;
}

bool Recording::listensTo(NameId function) const {
    return functions.empty() || std::find(functions.begin(), functions.end(), function) != functions.end();
}

Choice Recording::chooseLaunch(const Record& launch) {
    launchesSeen++;
    const Choice choice = filter.choose({launch.sequence, launchIds.idOf(launch.launch), launch.name, launch.device});
    if (choice == Choice::Selected) launchesSelected++;
    if (choice != Choice::Undecided) return choice;
    if (filter.undecided() > LaunchFilter::kMostUndecided) {
        filter.takeBack(launch.sequence);
        overflowed_[static_cast<size_t>(Domain::Kernel)]++;
        return Choice::Rejected;
    }
    undecided_.emplace(launch.sequence, false);
    return choice;
}

void Recording::decide(NameId kernel, bool matches) {
    std::unordered_set<uint64_t> rejected;
    for (const auto& [sequence, selected] : filter.answer(kernel, matches)) {
        const bool isInFlight = undecided_.at(sequence);
        undecided_.erase(sequence);
        if (selected) {
            launchesSelected++;
            spendAllowances();
            continue;
        }
        rejected.insert(sequence);
        if (!isInFlight) continue;
        stopWaitingFor(sequence);
        disowned_.insert(sequence);
    }
    if (rejected.empty()) return;
    const auto isRejected = [&](const Record& record) { return rejected.count(record.sequence) != 0; };
    filling.erase(std::remove_if(filling.begin(), filling.end(), isRejected), filling.end());
}

bool Recording::takesLaunchesUnasked() const {
    return callSitesLeft == 0 && filter.passesEverything() && (domains & bitOf(Domain::Kernel)) != 0;
}

void Recording::spendAllowances() {
    if (callSitesLeft != 0) callSitesLeft--;
    if (exactTimesLeft != 0) exactTimesLeft--;
}

void Recording::expect(const Record& record) {
    outstanding++;
    if (!undecided_.empty() && isUndecided(record)) undecided_[record.sequence] = true;
}

void Recording::stopWaitingFor(uint64_t sequence) {
    outstanding--;
    if (sequence <= cut) awaited--;
}

bool Recording::finish(const Record& record) {
    if (!disowned_.empty() && disowned_.erase(record.sequence) != 0) return false;
    if (!undecided_.empty() && isUndecided(record)) undecided_[record.sequence] = false;
    stopWaitingFor(record.sequence);
    return true;
}

void Recording::withdrawLaunch(const Record& launch) {
    if (!finish(launch)) return;
    if (undecided_.erase(launch.sequence) == 0) {
        launchesSelected--;
        return;
    }
    filter.takeBack(launch.sequence);
    const auto isItsOwn = [&](const Record& record) { return record.sequence == launch.sequence; };
    filling.erase(std::remove_if(filling.begin(), filling.end(), isItsOwn), filling.end());
}

void Recording::prefetchRoom() const {
    const size_t place = filling.size() + outstanding;
    if (place >= filling.capacity()) return;
    const auto* bytes = reinterpret_cast<const char*>(filling.data() + place);
    for (size_t line = 0; line < sizeof(Record); line += 64) __builtin_prefetch(bytes + line, 1);
}

bool Recording::makeRoomFor(const Record& record) {
    // Launches that may yet be dropped must not crowd a small buffer.
    const size_t limit = undecided_.empty() ? capacity : capacity + LaunchFilter::kMostUndecided;
    if (filling.size() < limit) {
        filling.reserve(std::min(limit, filling.size() * 2 + 64));
        return true;
    }
    const bool isProblem = record.kind == Kind::Problem;
    overflowed_[isProblem ? static_cast<size_t>(record.status) : static_cast<size_t>(domainOf(record.kind))]++;
    return false;
}

void Recording::append(const Record& record) {
    if (filling.size() == filling.capacity() && !makeRoomFor(record)) return;
    filling.push_back(record);
    if (record.launch != 0) filling.back().launch = launchIds.idOf(record.launch);
    if (record.kind == Kind::Release && isMuted) filling.back().flags |= flag::kWhileMuted;
}

void Recording::drain(DrainStatus& status) {
    draining.clear();
    if (undecided_.empty()) draining.swap(filling);
    status.records = draining.data();
    status.count = draining.size();
    status.awaited = awaited + undecided_.size();
    status.outstanding = outstanding + undecided_.size();
    status.launchesAllRejected = launchesSelected == 0 ? launchesSeen : 0;
    status.overflowed = overflowed_;
}

}  // namespace gpuprof
