// Knows which work MSPTI has yet to report, and hands it to the recordings in the order of submission.
//
// MSPTI does not call us at a launch. But while an external id is pushed, it at once writes a record for each
// correlation id that it gives out, which announces the work. The records are read before any recording or region
// starts or ends, so all in one batch have the same owners.
//
// A hooked call takes an id too, and no device record follows. Its callback does not say which id, so only the numbers
// are known: batches are complete when their unanswered ids are as many as their hooked calls.
#pragma once

#include <deque>
#include <list>
#include <string>
#include <unordered_map>

#include "common/record.h"
#include "mspti/seen_ids.h"
#include "mspti/threads.h"

namespace gpuprof::mspti {

// Not thread-safe.
class Ledger {
public:
    // announce, arrive, noteCall and add belong between these two.
    void beginBatch(Stretch stretch);
    void endBatch();

    void announce(uint64_t id);
    // The device has finished announced work.
    void arrive(uint64_t id, const Record& work);
    // A call has returned on a thread whose latest id is this. Returns whether the call is the first of its level to
    // name work that is still here; if not, the id is that of an earlier call.
    bool noteCall(uint64_t id, uint32_t thread, unsigned level, NameId operatorName);
    // Work that is over when reported. If it has no thread, the id may tell.
    void add(const Record& work, uint64_t id = 0);

    // Something was lost: stops waiting, and fails the recordings with the reason.
    void giveUp(const std::string& reason);
    // A recording may have been given up.
    void refreshOwners();

    std::string waitingFor(uint64_t recordings) const;
    uint64_t progress() const { return progress_; }
    bool hasSeenDeviceWork() const { return hasSeenDeviceWork_; }
    bool isEmpty() const { return batches_.empty(); }

    // Keeps MSPTI's ids apart from the recorder's own numbers.
    static uint64_t correlationOf(uint64_t id) { return id | uint64_t{1} << 62; }

private:
    struct Entry {
        Record record;
        uint64_t id;  // 0 unless announced
        NameId operatorName;
        unsigned callLevels;
        bool arrived;
    };
    struct Batch {
        Stretch stretch;
        std::deque<Entry> entries;
        int64_t missing;  // unanswered ids, less hooked calls
        int64_t madeAt;
        uint64_t owners = 0;
        bool regionsAreUnknown = false;
        bool isFirstInLine = false;
    };
    struct Place {
        Batch* batch;
        Entry* entry;
    };
    using Position = std::list<Batch>::iterator;

    Entry& append(bool isRelease = false);
    void release();
    Position deliver(Position from, Position to);
    void deliver(const Batch& batch, Record record);

    std::list<Batch> batches_;
    std::unordered_map<uint64_t, Place> announced_;
    std::unordered_map<uint32_t, uint64_t> latestIdOfThread_;
    SeenIds seen_;
    ThreadNames threadNames_;
    size_t entries_ = 0;
    uint64_t progress_ = 0;
    bool hasHooks_ = false;
    bool hasSeenDeviceWork_ = false;
};

}  // namespace gpuprof::mspti
