#include "simulator/launch.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "common/names.h"
#include "common/recorder.h"

namespace gpuprof::simulator {
namespace {

// 16 bytes each. A group's traces are needed until it ends.
constexpr size_t kMaxStepsPerGroup = 8'000'000;
constexpr size_t kMaxErrorsPerLaunch = 100;

std::optional<Step> accessStep(Ref memory, size_t address, size_t bytes, bool isStore) {
    const unsigned space = oclgrind().addressSpace(memory);
    const auto size = static_cast<uint32_t>(std::min<size_t>(bytes, 0xFFFFFF));
    if (space == kGlobalSpace)
        return Step{address, 0, size, isStore ? Step::Type::GlobalStore : Step::Type::GlobalLoad};
    if (space == kLocalSpace) return Step{address, 0, size, isStore ? Step::Type::SharedStore : Step::Type::SharedLoad};
    return std::nullopt;
}

void noteNotCounted(const Record& launch, const std::string& why) {
    recorder().emit(annotation::notCounted(launch, why));
}

std::string describe(const Place& place) {
    return (place.line != 0 ? " at line " + std::to_string(place.line) : "") +
           (place.file != kNoName ? std::string(" in ") + textOf(place.file) : "");
}

}  // namespace

Launch::Launch(Ref invocation)
    : files_(oclgrind().sourceOf(oclgrind().programOf(oclgrind().kernelOf(invocation)))),
      sites_(classify(oclgrind().functionOf(oclgrind().kernelOf(invocation)), files_)),
      counts_(sites_.size()) {}

void Launch::groupBegins(Ref group) {
    groupSize_ = oclgrind().groupSize(group);
    traces_.resize(groupSize_.x * groupSize_.y * groupSize_.z);
    for (Trace& each : traces_) each.clear();
    tracedSteps_ = 0;
    item_ = nullptr;
}

void Launch::accessed(Ref memory, size_t address, size_t bytes, bool isStore) {
    if (const auto step = accessStep(memory, address, bytes, isStore)) accesses_.push_back(*step);
}

void Launch::countBytes(const Step& access) {
    constexpr std::array kByType{Counter::GlobalLoadBytes, Counter::GlobalStoreBytes, Counter::SharedLoadBytes,
                                 Counter::SharedStoreBytes};
    counts_[access.site][kByType[static_cast<size_t>(access.type)]] += access.bytes;
}

void Launch::trace(const Step& step) {
    if (++tracedSteps_ > kMaxStepsPerGroup) traceOverflowed_ = true;
    if (!traceOverflowed_) itemTrace_->push_back(step);
}

void Launch::executed(Ref item, Ref instruction) {
    if (item != item_) {
        const Size3 id = oclgrind().localId(item);
        itemTrace_ = &traces_.at(id.x + groupSize_.x * (id.y + groupSize_.y * id.z));
        item_ = item;
    }
    Site& site = sites_.at(instruction);
    site.executions++;
    lastSite_ = site.id;
    if (site.entersBlock != kNoBlock) trace({site.entersBlock, site.id, 0, Step::Type::Block});
    for (Step& access : accesses_) {
        access.site = site.id;
        if (site.readsConstants && access.type == Step::Type::GlobalLoad) {
            counts_[site.id][Counter::ConstantLoadBytes] += access.bytes;
        } else {
            countBytes(access);
            trace(access);
        }
    }
    accesses_.clear();
    if (atomics_ != 0) counts_[site.id][Counter::Atomics] += std::exchange(atomics_, 0);
    if (site.reconvergesAt != kNoBlock) trace({site.reconvergesAt, site.id, 0, Step::Type::Branch});
    if (site.exitsTo != kNoBlock) trace({site.exitsTo, site.id, 0, Step::Type::Block});
}

void Launch::copied(Ref memory, size_t address, size_t bytes, bool isStore) {
    if (const auto step = accessStep(memory, address, bytes, isStore)) copies_.push_back(*step);
}

// Copies arrive as pairs of load and store. They are counted as if each lane moved one element.
void Launch::passedBarrier() {
    counts_[lastSite_][Counter::Barriers]++;
    for (size_t first = 0; first < copies_.size(); first += 2 * kWarpSize) {
        std::array<Trace, kWarpSize> lanes;
        for (size_t i = first; i < std::min(copies_.size(), first + 2 * kWarpSize); i++) {
            copies_[i].site = lastSite_;
            countBytes(copies_[i]);
            lanes[(i - first) / 2].push_back(copies_[i]);
        }
        replayWarp(lanes.data(), kWarpSize, counts_);
    }
    copies_.clear();
}

void Launch::groupEnds() {
    workItems_ += traces_.size();
    for (size_t first = 0; first < traces_.size() && !traceOverflowed_; first += kWarpSize) {
        replayWarp(&traces_[first], std::min(kWarpSize, traces_.size() - first), counts_);
    }
}

void Launch::logged(const char* message) {
    KernelError error = parseKernelError(message);
    if (error.isFatal || errors_.size() < kMaxErrorsPerLaunch) errors_.insert(std::move(error));
}

void Launch::reportError(const Record& launch, const KernelError& error) {
    std::set<Place> places;
    for (const Position& each : error.positions) places.insert(files_.find(each));
    const Place first = places.empty() ? files_.find({}) : *places.begin();
    const Place other = places.size() > 1 ? *places.rbegin() : Place{};
    const std::string what = error.isFatal ? "Oclgrind cannot run this (" + error.what + ")" : error.what;
    recorder().emit(annotation::kernelError(launch, what, first, other));
    if (error.isFatal) {
        noteNotCounted(launch, what + describe(first) +
                                   ". Build it with -cl-opt-disable, avoid the feature, or test it on hardware.");
    }
}

void Launch::report(Record& launch, bool withErrors) {
    launch.source = files_.program();
    bool aborted = false;
    for (const KernelError& error : errors_) {
        if (withErrors || error.isFatal) reportError(launch, error);
        aborted |= error.isFatal;
    }
    if (aborted) return;
    if (workItems_ != launch.workItems[0] * launch.workItems[1] * launch.workItems[2]) {
        noteNotCounted(launch,
                       "Oclgrind ran only " + std::to_string(workItems_) + " of the work-items. Unset OCLGRIND_QUICK.");
        return;
    }
    if (withErrors) launch.flags |= flag::kChecked;
    if (traceOverflowed_) {
        noteNotCounted(
            launch,
            "One work-group took more than " + std::to_string(kMaxStepsPerGroup) +
                " branches and accesses, too many for the warp model. Use a smaller problem or smaller groups.");
    }
    emitCounters(launch, traceOverflowed_ ? static_cast<size_t>(Counter::GlobalLoadRequests) : kCounterNames.size());
}

void Launch::emitCounters(const Record& launch, size_t measured) {
    std::map<Place, Counts> byLine;
    for (const auto& [instruction, site] : sites_) {
        Counts& line = byLine[site.place];
        line[Counter::Instructions] += site.executions;
        line[Counter::FlopsFp32] += site.executions * site.fp32;
        line[Counter::FlopsFp64] += site.executions * site.fp64;
        for (size_t i = 0; i < measured; i++) line.values[i] += counts_[site.id].values[i];
    }
    for (size_t i = 0; i < measured; i++) {
        const char* name = kCounterNames[i];
        uint64_t total = i == static_cast<size_t>(Counter::WorkItems) ? workItems_ : 0;
        for (const auto& [line, counts] : byLine) {
            total += counts.values[i];
            if (counts.values[i] != 0) recorder().emit(annotation::lineCount(launch, name, counts.values[i], line));
        }
        recorder().emit(annotation::count(launch, name, total));
    }
}

}  // namespace gpuprof::simulator
