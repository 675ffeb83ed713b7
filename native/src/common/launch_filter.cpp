#include "common/launch_filter.h"

#include <algorithm>
#include <utility>

namespace gpuprof {

LaunchFilter::LaunchFilter(const Options& spec)
    : device_(static_cast<NameId>(spec.number("device"))),
      filtersNames_(spec.number("filtersNames") != 0),
      first_(spec.number("firstLaunch", 1)),
      last_(spec.number("lastLaunch", UINT64_MAX)) {
    for (const auto& id : spec.all("launchId")) ids_.push_back(std::stoull(id));
    std::sort(ids_.begin(), ids_.end());
}

bool LaunchFilter::hasWantedId(const Launch& launch) const {
    return ids_.empty() || std::binary_search(ids_.begin(), ids_.end(), launch.id);
}

std::optional<bool> LaunchFilter::verdictOn(NameId name) const {
    // A kernel that lost its name passes, so that the loss is reported.
    if (!filtersNames_ || name == kTooManyNames) return true;
    const auto verdict = verdicts_.find(name);
    return verdict == verdicts_.end() ? std::nullopt : std::optional(verdict->second);
}

bool LaunchFilter::select(const Launch& launch) {
    if (hasRange()) {
        const uint64_t rank = ranks_.take();
        recentRanks_[rank % recentRanks_.size()] = {launch.sequence, rank};
        if (rank < first_ || rank > last_) return false;
    }
    return hasWantedId(launch);
}

Choice LaunchFilter::choose(const Launch& launch) {
    if (device_ != kNoName && launch.device != device_) return Choice::Rejected;
    const std::optional<bool> matches = verdictOn(launch.name);
    if (!matches.value_or(true) || (!hasRange() && !hasWantedId(launch))) return Choice::Rejected;
    if (matches.has_value() && (undecided_.empty() || !hasRange())) {
        return select(launch) ? Choice::Selected : Choice::Rejected;
    }
    if (undecided_.size() == kMostUndecided) return Choice::Overflowed;
    undecided_.push_back(launch);
    return Choice::Undecided;
}

void LaunchFilter::takeBack(uint64_t sequence) {
    const auto waiting = std::find_if(undecided_.rbegin(), undecided_.rend(),
                                      [&](const Launch& launch) { return launch.sequence == sequence; });
    if (waiting != undecided_.rend()) undecided_.erase(std::next(waiting).base());
    if (!hasRange()) return;
    for (Ranked& ranked : recentRanks_) {
        if (ranked.sequence == sequence) ranks_.giveBack(std::exchange(ranked, {}).rank);
    }
}

// After takeBack() this may repeat a name. The answer then only moves the line on.
std::optional<NameId> LaunchFilter::question() const {
    return undecided_.empty() ? std::nullopt : std::optional(undecided_.front().name);
}

std::vector<LaunchFilter::Decision> LaunchFilter::answer(NameId name, bool matches) {
    verdicts_[name] = matches;
    std::vector<Decision> decisions;
    for (; !undecided_.empty(); undecided_.pop_front()) {
        const Launch& launch = undecided_.front();
        const std::optional<bool> verdict = verdictOn(launch.name);
        if (!verdict.has_value()) break;
        decisions.push_back({launch.sequence, *verdict && select(launch)});
    }
    return decisions;
}

}  // namespace gpuprof
