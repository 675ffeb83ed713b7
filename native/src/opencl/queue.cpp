#include "opencl/queue.h"

#include <unordered_map>
#include <utility>

#include "common/recorder.h"

namespace gpuprof::opencl {
namespace {

// The submitting thread reads events itself now and then: they are still in its cache, and memory
// stays bounded while the drain thread is stalled.
constexpr size_t kCollectEvery = 32;

std::atomic<uint32_t> lastQueueId{0};
std::atomic<uint64_t> clockEpoch{1};

// Shared by a device's queues, so that their overlap is exact.
struct ClockOffsets {
    std::mutex mutex;
    std::unordered_map<NameId, int64_t> byDevice;
};

template <class T>
void moveToEnd(std::vector<T>& from, std::vector<T>& to) {
    if (to.empty()) {
        to.swap(from);
    } else {
        to.insert(to.end(), from.begin(), from.end());
        from.clear();
    }
}

}  // namespace

Queue::Queue(const Dispatch& cl, NameId device, bool outOfOrder, Handle handle)
    : cl_(cl),
      id_(++lastQueueId),
      device_(device),
      outOfOrder_(outOfOrder),
      adopted_(handle == nullptr),
      handle_(std::move(handle)) {}

void Queue::keep(const Record& record, cl_event event) noexcept {
    size_t waiting = 0;
    shielded([&] {
        const std::lock_guard lock(mutex_);
        // Memory must not run out between the next two lines.
        if (incoming_.events.size() == incoming_.events.capacity()) {
            incoming_.events.reserve(2 * incoming_.events.size() + 1);
        }
        incoming_.records.push_back(record);
        incoming_.events.push_back(event);
        waiting = incoming_.events.size();
        tracked_++;
    });
    if (waiting >= kCollectEvery) collect();
}

void Queue::collect() noexcept {
    if (isIdle()) return;
    const std::unique_lock collecting(collecting_, std::try_to_lock);
    if (!collecting) return;
    shielded([&] {
        {
            const std::lock_guard lock(mutex_);
            moveToEnd(incoming_.records, examined_.records);
            moveToEnd(incoming_.events, examined_.events);
        }
        const size_t ended = outOfOrder_ ? collectInAnyOrder() : collectInOrder();
        recorder().settle(examined_.records.data() + firstUnsettled_, ended);
        firstUnsettled_ += ended;
        settled_ += ended;
        if (firstUnsettled_ * 2 >= examined_.events.size()) {
            const auto settled = static_cast<ptrdiff_t>(std::exchange(firstUnsettled_, 0));
            examined_.records.erase(examined_.records.begin(), examined_.records.begin() + settled);
            examined_.events.erase(examined_.events.begin(), examined_.events.begin() + settled);
        }
    });
}

size_t Queue::collectInOrder() {
    size_t next = firstUnsettled_;
    while (next < examined_.events.size() && read(examined_.records[next], examined_.events[next]) == Outcome::Ended) {
        next++;
    }
    return next - firstUnsettled_;
}

// Moves the commands that have ended to the front. A long backlog is not searched to its end on every
// call: the search gives up after a run of misses, unless this is one call in many.
size_t Queue::collectInAnyOrder() {
    thread_local size_t calls = 0;
    const size_t backlog = examined_.events.size() - firstUnsettled_;
    const bool thorough = ++calls % (backlog / (4 * kCollectEvery) + 1) == 0;
    size_t front = firstUnsettled_;
    size_t misses = 0;
    for (size_t i = front; i < examined_.events.size() && (thorough || misses < kCollectEvery); i++) {
        if (read(examined_.records[i], examined_.events[i]) == Outcome::Running) {
            misses++;
            continue;
        }
        std::swap(examined_.records[i], examined_.records[front]);
        std::swap(examined_.events[i], examined_.events[front]);
        front++;
    }
    return front - firstUnsettled_;
}

cl_ulong Queue::timeOf(cl_event event, cl_profiling_info moment) const {
    return query<cl_ulong>(cl_.clGetEventProfilingInfo, event, moment);
}

Queue::Outcome Queue::read(Record& record, cl_event event) {
    // Only a command that has completed has an end, which saves most commands the question of their state.
    cl_ulong end = timeOf(event, CL_PROFILING_COMMAND_END);
    if (end == 0) {
        cl_int state = CL_COMPLETE;
        const cl_int asked =
            cl_.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
        if (asked == CL_SUCCESS && state > CL_COMPLETE) return Outcome::Running;
        record.status = asked != CL_SUCCESS ? asked : state;
        if (record.status == CL_COMPLETE) {
            end = timeOf(event, CL_PROFILING_COMMAND_END);
        } else {
            record.flags |= flag::kFailed;
        }
    }
    const cl_ulong start = end == 0 ? 0 : timeOf(event, CL_PROFILING_COMMAND_START);
    if (start != 0 && end >= start) {
        const int64_t offset = clockOffset(record, event);
        record.start = static_cast<int64_t>(start) + offset;
        record.end = static_cast<int64_t>(end) + offset;
        record.flags |= flag::kTimed;
    }
    cl_.clReleaseEvent(event);
    return Outcome::Ended;
}

// OpenCL 1.2 cannot read a device's clock. But the device's time of enqueueing and the host's time of submission are
// nearly the same instant, so the first command tells the offset.
int64_t Queue::clockOffset(const Record& record, cl_event event) {
    if (clockEpoch_ == clockEpoch) return clockOffset_;
    auto queued = timeOf(event, CL_PROFILING_COMMAND_QUEUED);
    if (queued == 0) queued = timeOf(event, CL_PROFILING_COMMAND_START);
    auto& offsets = immortal<ClockOffsets>();
    const std::lock_guard lock(offsets.mutex);
    clockOffset_ = offsets.byDevice.emplace(device_, record.submitted - static_cast<int64_t>(queued)).first->second;
    clockEpoch_ = clockEpoch;
    return clockOffset_;
}

void Queue::forgetClockOffsets() {
    auto& offsets = immortal<ClockOffsets>();
    const std::lock_guard lock(offsets.mutex);
    offsets.byDevice.clear();
    clockEpoch++;
}

void Queue::flush() {
    if (isIdle()) return;
    std::unique_lock lock(mutex_);
    const Handle handle = handle_;
    lock.unlock();
    if (handle) cl_.clFlush(handle.get());
}

void Queue::releaseHandle() {
    std::unique_lock lock(mutex_);
    const Handle last = std::move(handle_);
    lock.unlock();
}

void Queue::offerTo(OldestWork& oldest) {
    const std::scoped_lock lock(collecting_, mutex_);
    for (size_t i = firstUnsettled_; i < examined_.records.size(); i++) oldest.consider(examined_.records[i]);
    for (const Record& record : incoming_.records) oldest.consider(record);
}

}  // namespace gpuprof::opencl
