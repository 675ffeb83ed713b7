#include "common/selection.h"

#include <algorithm>

#include "common/names.h"

namespace gpuprof {

Selection::Selection(const Options& spec)
    : domains_(static_cast<uint32_t>(spec.number("domains"))),
      backends_(static_cast<uint32_t>(spec.number("backends"))),
      device_(static_cast<NameId>(spec.number("device"))),
      filter_(spec) {
    for (const auto& function : spec.all("function")) functions_.push_back(intern(NameUse::Fixed, function));
}

bool Selection::wantsFunction(NameId function) const {
    return functions_.empty() || std::find(functions_.begin(), functions_.end(), function) != functions_.end();
}

bool Selection::covers(const Record& record) const {
    if (record.kind == Kind::Graph) return watches(record.backend);
    if ((domains_ & bitOf(domainOf(record.kind))) == 0) return false;
    if (record.kind != Kind::Mark && !watches(record.backend)) return false;
    if (record.kind == Kind::ApiCall) return wantsFunction(record.name);
    // A launch on another device still counts as seen.
    return record.kind == Kind::Kernel || device_ == kNoName || record.device == kNoName || record.device == device_;
}

Choice Selection::take(const Record& record, uint64_t launchId) {
    if (!covers(record)) return Choice::Rejected;
    if (record.kind != Kind::Kernel) return Choice::Selected;
    launchesSeen_++;
    const Choice choice = filter_.choose({record.sequence, launchId, record.name, record.device});
    if (choice == Choice::Selected) launchesSelected_++;
    return choice;
}

void Selection::giveBack(const Record& launch) {
    if (launch.kind != Kind::Kernel || !covers(launch)) return;
    launchesSeen_--;
    filter_.takeBack(launch.sequence);
}

std::vector<LaunchFilter::Decision> Selection::answer(NameId kernel, bool matches) {
    auto decisions = filter_.answer(kernel, matches);
    for (const auto& decision : decisions) launchesSelected_ += decision.selected ? 1 : 0;
    return decisions;
}

}  // namespace gpuprof
