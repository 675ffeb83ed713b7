#include "rocprofiler/in_flight.h"

#include <algorithm>

#include "common/oldest_work.h"
#include "common/recorder.h"

namespace gpuprof::rocprofiler {
namespace {

// Far more than the hardware's queues hold.
constexpr size_t kMostInFlight = 262'144;

}  // namespace

void InFlight::add(Ticket ticket, const Record& record, abi::Id dispatch) {
    {
        const std::lock_guard lock(mutex_);
        if (work_.size() < kMostInFlight && work_.try_emplace(ticket, Work{record, dispatch, nullptr, false}).second) {
            return;
        }
    }
    recorder().lose(record,
                    "rocprofiler-sdk has not reported the end of too many launches and copies to follow "
                    "more. Wait for the device now and then.");
}

template <class Change>
void InFlight::update(Ticket ticket, const Change& change) {
    std::unique_lock lock(mutex_);
    const auto found = work_.find(ticket);
    if (found == work_.end()) return;
    Work& work = found->second;
    change(work);
    if (!work.hasEnded || work.config) return;
    const Record record = work.record;
    work_.erase(found);
    lock.unlock();
    recorder().settle(record);
}

void InFlight::serialise(Ticket ticket, const CounterConfig::Handle& config) {
    update(ticket, [&](Work& work) {
        work.record.flags |= flag::kTimeWithheld;
        work.config = config;
    });
}

std::optional<InFlight::Counted> InFlight::findCounted(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    const auto found = work_.find(ticket);
    if (found == work_.end() || !found->second.config) return std::nullopt;
    return Counted{found->second.record, found->second.dispatch, found->second.config};
}

void InFlight::ended(Ticket ticket, int64_t start, int64_t end) {
    update(ticket, [&](Work& work) {
        work.hasEnded = true;
        if ((work.record.flags & flag::kTimeWithheld) != 0 || end < start) return;
        work.record.start = start;
        work.record.end = end;
        work.record.flags |= flag::kTimed;
    });
}

void InFlight::countersCame(Ticket ticket) {
    update(ticket, [](Work& work) { work.config.reset(); });
}

bool InFlight::awaitsCounters() {
    const std::lock_guard lock(mutex_);
    return std::any_of(work_.begin(), work_.end(), [](const auto& each) { return each.second.config != nullptr; });
}

std::string InFlight::describeOldest(uint64_t recordings) {
    OldestWork oldest(recordings);
    const Work* its = nullptr;
    const std::lock_guard lock(mutex_);
    for (const auto& [ticket, work] : work_) {
        if (oldest.consider(work.record)) its = &work;
    }
    if (its == nullptr) return "";
    if (its->hasEnded) return "the counters of " + oldest.describe();
    return oldest.describe(its->config ? " (while counters are collected, kernels run one at a time)" : "");
}

}  // namespace gpuprof::rocprofiler
