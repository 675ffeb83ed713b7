// Gets CUPTI's activity records to the ledger.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "common/support.h"
#include "cupti/abi.h"
#include "cupti/dump.h"

namespace gpuprof::cupti {

class Collector {
public:
    // These two throw a Refusal, having switched nothing on.
    void attach(const std::string& dumpFile);
    void start();
    void stop();
    bool isRunning() const { return running_; }

    // Takes the records that are ready. It never waits for the device.
    void poll();
    // Has our own thread wait for the device, and then end what has got no record.
    void requestBarrier();

private:
    static void bufferWanted(uint8_t** buffer, size_t* bytes, size_t* mostRecords) noexcept;
    static void bufferFilled(Context, uint32_t, uint8_t* buffer, size_t, size_t filled) noexcept;

    void read(uint8_t* buffer, size_t filled);
    void reportDrops();
    bool tryFlush(uint32_t flags);
    void flush(uint32_t flags);
    void serveBarriers();
    void barrier();
    uint64_t newestBuffer();
    uint64_t oldestUnreadBuffer();

    std::mutex mutex_;
    std::condition_variable requested_;
    bool barrierWanted_ = false;
    bool hasThread_ = false;
    std::map<uint8_t*, uint64_t> unread_;  // the buffers that CUPTI holds, with their serial numbers
    uint64_t buffers_ = 0;
    std::atomic<bool> running_{false};
    std::atomic<bool> flushing_{false};
    std::atomic<int64_t> clockOffset_{0};
    Dump dump_;
};

inline Collector& collector() { return immortal<Collector>(); }

}  // namespace gpuprof::cupti
