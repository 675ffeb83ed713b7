#include "common/recording.h"

#include <algorithm>
#include <utility>

#include "common/names.h"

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

Recording::Recording(const Options& spec, Upcall java)
    : upcall(java),
      token(static_cast<int64_t>(spec.number("token"))),
      domains(static_cast<uint32_t>(spec.number("domains"))),
      backends(static_cast<uint32_t>(spec.number("backends"))),
      device(static_cast<NameId>(spec.number("device"))),
      filtersNames(spec.number("filtersNames") != 0),
      firstLaunch(spec.number("firstLaunch", 1)),
      lastLaunch(spec.number("lastLaunch", UINT64_MAX)),
      counters(spec.all("counter")),
      callSitesLeft(spec.number("callSites")),
      exactTimesLeft(spec.number("activityLimit")),
      backlogPatienceNanos(spec.number("backlogPatience")),
      exclusive(spec.number("exclusive") != 0),
      capacity(std::max<size_t>(1, spec.number("bufferBytes") / sizeof(Record))) {
    for (const auto& id : spec.all("launchId")) launchIds.push_back(std::stoull(id));
    std::sort(launchIds.begin(), launchIds.end());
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

bool Recording::mustAskAbout(NameId kernel) const {
    return filtersNames && kernel != kTooManyNames && nameVerdicts_.count(kernel) == 0;
}

bool Recording::hasRange() const { return firstLaunch > 1 || lastLaunch != UINT64_MAX; }

bool Recording::passesName(const Record& launch) const {
    if (device != kNoName && launch.device != device) return false;
    if (!filtersNames) return true;
    // A kernel without a verdict lost its name. It passes, so that the loss is reported.
    const auto verdict = nameVerdicts_.find(launch.name);
    return verdict == nameVerdicts_.end() || verdict->second;
}

bool Recording::selectLaunch(const Record& launch) {
    launchesSeen++;
    if (!passesName(launch)) return false;
    if (hasRange()) {
        const uint64_t rank = ranks_.take();
        recentRanks_[rank % recentRanks_.size()] = {launch.sequence, rank};
        if (rank < firstLaunch || rank > lastLaunch) return false;
    }
    return launchIds.empty() || std::binary_search(launchIds.begin(), launchIds.end(), launch.launch - launchBase);
}

bool Recording::takesLaunchesUnasked() const {
    const bool filters = device != kNoName || filtersNames || hasRange() || !launchIds.empty();
    return callSitesLeft == 0 && !asksForScope && !filters && (domains & bitOf(Domain::Kernel)) != 0;
}

void Recording::unselectLaunch(const Record& launch) {
    launchesSeen--;
    if (!hasRange()) return;
    for (Ranked& ranked : recentRanks_) {
        if (ranked.sequence == launch.sequence) ranks_.giveBack(std::exchange(ranked, {}).rank);
    }
}

void Recording::prefetchRoom() const {
    const size_t place = filling.size() + outstanding;
    if (place >= filling.capacity()) return;
    const auto* bytes = reinterpret_cast<const char*>(filling.data() + place);
    for (size_t line = 0; line < sizeof(Record); line += 64) __builtin_prefetch(bytes + line, 1);
}

bool Recording::makeRoomFor(const Record& record) {
    if (filling.size() < capacity) {
        filling.reserve(std::min(capacity, filling.size() * 2 + 64));
        return true;
    }
    const bool isProblem = record.kind == Kind::Problem;
    overflowed_[isProblem ? static_cast<size_t>(record.status) : static_cast<size_t>(domainOf(record.kind))]++;
    return false;
}

void Recording::append(const Record& record) {
    if (filling.size() == filling.capacity() && !makeRoomFor(record)) return;
    filling.push_back(record);
    if (record.launch != 0) filling.back().launch -= launchBase;
}

void Recording::drain(DrainStatus& status) {
    draining.clear();
    draining.swap(filling);
    status.records = draining.data();
    status.count = draining.size();
    status.awaited = awaited;
    status.outstanding = outstanding;
    status.launchesAllRejected = launchesSelected == 0 ? launchesSeen : 0;
    status.overflowed = overflowed_;
}

}  // namespace gpuprof
