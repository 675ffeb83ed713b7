#include "rocprofiler/markers.h"

#include <mutex>
#include <unordered_map>
#include <vector>

#include "common/names.h"
#include "common/recorder.h"
#include "rocprofiler/sdk.h"

namespace gpuprof::rocprofiler {
namespace {

constexpr size_t kMostOpenRanges = 65'536;

struct Range {
    NameId text;  // kNoName if it began while nobody wanted markers
    int64_t start;
};

struct NestedRanges {
    std::vector<Range> open;
    size_t beyondLimit = 0;
};
thread_local NestedRanges nested;

// These may end on another thread.
struct StartedRanges {
    std::mutex mutex;
    std::unordered_map<uint64_t, Range> open;
};

Range begin(const char* text) {
    return {recorder().wants(Domain::Marker) ? intern(NameUse::Marker, textOrEmpty(text)) : kNoName, now()};
}

void report(const Range& range, int64_t end) {
    if (range.text == kNoName) return;
    Record record = newRecord(Kind::Mark);
    record.name = range.text;
    record.start = range.start;
    record.end = end;
    record.flags = flag::kTimed;
    recorder().report(record);
}

void reportOverflow() {
    recorder().distrust(BackendId::Rocprofiler, Domain::Marker,
                        "Too many ROCTx ranges are open to follow more. End each range that you begin.");
}

void push(const char* text) {
    if (nested.open.size() < kMostOpenRanges) return nested.open.push_back(begin(text));
    nested.beyondLimit++;
    if (recorder().wants(Domain::Marker)) reportOverflow();
}

void pop() {
    if (nested.beyondLimit > 0) {
        nested.beyondLimit--;
    } else if (!nested.open.empty()) {
        const Range range = nested.open.back();
        nested.open.pop_back();
        report(range, now());
    }
}

void start(uint64_t id, const char* text) {
    const Range range = begin(text);
    if (range.text == kNoName) return;
    auto& started = immortal<StartedRanges>();
    const std::lock_guard lock(started.mutex);
    if (started.open.size() == kMostOpenRanges) return reportOverflow();
    started.open[id] = range;
}

void stop(uint64_t id) {
    auto& started = immortal<StartedRanges>();
    std::unique_lock lock(started.mutex);
    const auto entry = started.open.extract(id);
    lock.unlock();
    if (entry) report(entry.mapped(), now());
}

}  // namespace

void onMarker(const Event& event) {
    // Only the exit knows the id of a started range.
    if (event.phase != abi::kExit) return;
    const auto& marker = event.as<abi::Marker>();
    switch (event.operation) {
        case abi::kMark: {
            const Range instant = begin(marker.text);
            return report(instant, instant.start);
        }
        case abi::kRangePush:
            return push(marker.text);
        case abi::kRangePop:
            return pop();
        case abi::kRangeStart:
            return start(marker.result, marker.text);
        case abi::kRangeStop:
            return stop(marker.range);
        default:
            return;
    }
}

}  // namespace gpuprof::rocprofiler
