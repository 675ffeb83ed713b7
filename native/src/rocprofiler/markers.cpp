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

struct NestedRanges {
    std::vector<Record> open;
    size_t beyondLimit = 0;
};
thread_local NestedRanges nested;

// These may end on another thread.
struct StartedRanges {
    std::mutex mutex;
    std::unordered_map<uint64_t, Record> open;
};

// A range belongs to the recordings and the region of its start. No read waits for its end.
Record begin(const char* text) {
    Record range = newRecord(Kind::Mark);
    if (!recorder().wants(Domain::Marker)) return range;
    range.name = intern(NameUse::Marker, textOrEmpty(text));
    range.flags = flag::kTimed;
    recorder().admit(range);
    recorder().withdraw(range);
    range.start = now();
    return range;
}

void report(Record range, int64_t end) {
    range.end = end;
    if (range.recordings != 0) recorder().emit(range);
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
        const Record range = nested.open.back();
        nested.open.pop_back();
        report(range, now());
    }
}

void start(uint64_t id, const char* text) {
    const Record range = begin(text);
    if (range.recordings == 0) return;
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
            const Record instant = begin(marker.text);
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
