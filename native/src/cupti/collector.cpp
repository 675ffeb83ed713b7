#include "cupti/collector.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <utility>

#include "common/clock_offset.h"
#include "common/exit_gate.h"
#include "cupti/contexts.h"
#include "cupti/ledger.h"

namespace gpuprof::cupti {
namespace {

// From 13.0 each launching thread has its own buffer, and before 12.9 refusing one crashes CUPTI.
// So many threads get small ones.
constexpr size_t kBufferBytes = size_t{1} << 20;
constexpr size_t kSmallBufferBytes = size_t{32} << 10;
constexpr size_t kMostLargeBuffers = 32;

// Kind 3, the other one for kernels, would serialise them.
constexpr ActivityKind kKinds[] = {ActivityKind::Copy, ActivityKind::PeerCopy, ActivityKind::Fill,
                                   ActivityKind::ConcurrentKernel};

// CUPTI 13.0 before Update 1 can deadlock when kernels are switched off.
bool mayDisable(ActivityKind kind) { return kind != ActivityKind::ConcurrentKernel || cupti().version != 130000; }

// CUPTI keeps its own clock: giving it ours has corrupted records.
uint64_t readCuptiClock() {
    uint64_t time = 0;
    check(cupti().cuptiGetTimestamp(&time), "cuptiGetTimestamp");
    return time;
}

}  // namespace

void Collector::attach(const std::string& dumpFile) {
    dump_.open(dumpFile);
    check(cupti().cuptiActivityRegisterCallbacks(bufferWanted, bufferFilled), "cuptiActivityRegisterCallbacks");
}

void Collector::start() {
    clockOffset_ = clockOffset(readCuptiClock);
    size_t earlierDrops = 0;
    cupti().cuptiActivityGetNumDroppedRecords(nullptr, 0, &earlierDrops);
    for (const auto* kind = std::begin(kKinds); kind != std::end(kKinds); kind++) {
        const Status result = cupti().cuptiActivityEnable(*kind);
        if (result != 0) std::for_each(std::begin(kKinds), kind, cupti().cuptiActivityDisable);
        check(result, "cuptiActivityEnable");
    }
    running_ = true;
}

void Collector::stop() {
    running_ = false;
    ledger().clear();
    for (const ActivityKind kind : kKinds) {
        if (mayDisable(kind)) cupti().cuptiActivityDisable(kind);
    }
}

void Collector::bufferWanted(uint8_t** buffer, size_t* bytes, size_t* mostRecords) noexcept {
    *buffer = nullptr;
    *bytes = 0;
    *mostRecords = 0;
    shielded([&] {
        Collector& self = collector();
        const std::lock_guard lock(self.mutex_);
        const size_t size = self.unread_.size() < kMostLargeBuffers ? kBufferBytes : kSmallBufferBytes;
        *buffer = static_cast<uint8_t*>(std::malloc(size));
        if (*buffer == nullptr) throw std::bad_alloc();
        *bytes = size;
        self.unread_[*buffer] = ++self.buffers_;
    });
}

void Collector::bufferFilled(Context, uint32_t, uint8_t* buffer, size_t, size_t filled) noexcept {
    shielded([&] {
        Collector& self = collector();
        if (buffer != nullptr && self.running_ && !processIsExiting()) self.read(buffer, filled);
        const std::lock_guard lock(self.mutex_);
        // An earlier owner of CUPTI may have left a buffer behind, which is not ours to free.
        if (self.unread_.erase(buffer) != 0) std::free(buffer);
    });
}

// Record sizes differ between versions, so only CUPTI can step through them.
void Collector::read(uint8_t* buffer, size_t filled) {
    reportDrops();
    uint8_t* record = nullptr;
    for (;;) {
        const uint8_t* previous = record;
        const Status result = cupti().cuptiActivityGetNextRecord(buffer, filled, &record);
        const bool found = result == 0 && record != nullptr;
        if (!found && result != status::kEndOfBuffer) {
            distrustDeviceWork("CUPTI could not read its own records (status " + std::to_string(result) + "; " +
                               versions() + "), so some were lost. Use a CUPTI that matches the driver.");
        }
        if (previous != nullptr) dump_.write(previous, (found ? record : buffer + filled) - previous);
        if (previous != nullptr) {
            if (const auto activity = decode(previous, clockOffset_)) ledger().match(*activity);
        }
        if (!found) return;
    }
}

// Reading resets the count.
void Collector::reportDrops() {
    size_t dropped = 0;
    if (cupti().cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped) != 0 || dropped == 0) return;
    distrustDeviceWork("CUPTI dropped " + std::to_string(dropped) +
                       " records. Record less work at a time, or leave more device memory free.");
}

// One flush at a time, and nobody waits on a lock for it.
bool Collector::tryFlush(uint32_t flags) {
    if (flushing_.exchange(true)) return false;
    const OwnCalls own;
    const Status result = cupti().cuptiActivityFlushAll(flags);
    flushing_ = false;
    try {
        check(result, "cuptiActivityFlushAll");
    } catch (const Refusal& refusal) {
        distrustDeviceWork(refusal.what());
    }
    return true;
}

void Collector::flush(uint32_t flags) {
    while (!processIsExiting() && !tryFlush(flags)) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

void Collector::poll() {
    if (!running_) return;
    const DriverPass pass;
    if (!pass) return;
    if (ledger().isAwaited()) tryFlush(0);
    if (ledger().isLong()) requestBarrier();
}

void Collector::requestBarrier() {
    if (!running_) return;
    const std::lock_guard lock(mutex_);
    if (!hasThread_) std::thread([this] { serveBarriers(); }).detach();
    hasThread_ = true;
    barrierWanted_ = true;
    requested_.notify_one();
}

// cuCtxSynchronize has no deadline, so it gets a thread that nobody joins.
void Collector::serveBarriers() {
    pthread_setname_np(pthread_self(), "gpuprof-cupti");
    for (;;) {
        std::unique_lock lock(mutex_);
        requested_.wait(lock, [&] { return std::exchange(barrierWanted_, false); });
        lock.unlock();
        shielded([&] { barrier(); });
    }
}

void Collector::barrier() {
    const DriverPass pass;
    if (!pass || !running_) return;
    flush(0);
    if (!ledger().isAwaited() && !ledger().isLong()) return;
    for (Context context : ledger().unfinishedContexts()) {
        const uint64_t mark = ledger().mark();
        const auto result = contexts().synchronize(context);
        if (processIsExiting()) return;
        if (!result) continue;
        flush(0);
        ledger().finished(context, mark, newestBuffer(), *result);
    }
    // One running kernel holds back its whole buffer. Forcing that out would cost the kernel its time, so force
    // only when nothing of ours runs.
    if (ledger().isAwaited() && oldestUnreadBuffer() != UINT64_MAX && ledger().allFinished()) flush(kForcedFlush);
    const uint64_t oldestUnread = oldestUnreadBuffer();
    reportDrops();
    ledger().conclude(oldestUnread);
}

uint64_t Collector::newestBuffer() {
    const std::lock_guard lock(mutex_);
    return buffers_;
}

uint64_t Collector::oldestUnreadBuffer() {
    const std::lock_guard lock(mutex_);
    uint64_t oldest = UINT64_MAX;
    for (const auto& [buffer, serial] : unread_) oldest = std::min(oldest, serial);
    return oldest;
}

}  // namespace gpuprof::cupti
