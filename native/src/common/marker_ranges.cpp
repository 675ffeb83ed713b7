#include "common/marker_ranges.h"

#include <map>
#include <utility>
#include <vector>

#include "common/names.h"
#include "common/recorder.h"

namespace gpuprof {
namespace {

struct Stack {
    int depth = 0;
    std::vector<std::pair<int, Record>> recorded;  // with their depths
};

using RangeStacks = std::map<std::pair<BackendId, uintptr_t>, Stack>;

// A library's destructors may annotate after the thread's own have run; they then get fresh stacks.
thread_local RangeStacks* stacksOfThread = nullptr;

Stack& stackOf(BackendId backend, uintptr_t domain) {
    thread_local struct Owner {
        ~Owner() { delete std::exchange(stacksOfThread, nullptr); }
    } owner;
    if (stacksOfThread == nullptr) stacksOfThread = new RangeStacks;
    return (*stacksOfThread)[{backend, domain}];
}

void end(Record range) {
    range.end = now();
    recorder().emit(range);
}

}  // namespace

Record MarkerRanges::begin(NameId name) const {
    Record range = newRecord(backend_, Kind::Mark, name);
    if (name == kNoName || !recorder().admit(range)) return range;
    recorder().stopWaitingFor(range);
    range.flags |= flag::kTimed;
    range.start = range.end = now();
    return range;
}

void MarkerRanges::reportOverflow() const {
    recorder().distrust(backend_, Domain::Marker,
                        std::string("Too many ") + library_ + " ranges are open. End each range that you begin.");
}

void MarkerRanges::mark(NameId name) noexcept {
    const Record instant = begin(name);
    if (instant.recordings != 0) recorder().emit(instant);
}

int MarkerRanges::push(NameId name, uintptr_t domain) noexcept {
    int depth = 0;
    shielded([&] {
        const Record range = begin(name);
        Stack& stack = stackOf(backend_, domain);
        depth = stack.depth++;
        if (range.recordings == 0) return;
        if (stack.recorded.size() == kMostOpen) return reportOverflow();
        stack.recorded.emplace_back(depth, range);
    });
    return depth;
}

int MarkerRanges::pop(uintptr_t domain) noexcept {
    int depth = -1;
    shielded([&] {
        Stack& stack = stackOf(backend_, domain);
        if (stack.depth == 0) return;
        depth = --stack.depth;
        if (stack.recorded.empty() || stack.recorded.back().first != depth) return;
        end(stack.recorded.back().second);
        stack.recorded.pop_back();
    });
    return depth;
}

void MarkerRanges::start(NameId name, uint64_t id) noexcept {
    const Record range = begin(name);
    if (range.recordings != 0) shielded([&] { keep(id, range); });
}

void MarkerRanges::stop(uint64_t id) noexcept {
    if (const auto range = take(id)) end(*range);
}

void MarkerRanges::keep(uint64_t id, const Record& range) {
    const std::lock_guard lock(mutex_);
    if (started_.size() == kMostOpen) return reportOverflow();
    started_[id] = range;
}

std::optional<Record> MarkerRanges::take(uint64_t id) {
    const std::lock_guard lock(mutex_);
    const auto node = started_.extract(id);
    return node ? std::optional(node.mapped()) : std::nullopt;
}

}  // namespace gpuprof
