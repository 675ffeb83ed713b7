// One open recording: what it wants, and the records waiting for Java. The Recorder's lock guards it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/options.h"
#include "common/record.h"
#include "common/support.h"

namespace gpuprof {

// Upcalls.java has the same order.
enum class Question : uint8_t { MatchesKernel, CallSite, Scope, ApiEntry, ApiExit };
using Upcall = int64_t (*)(int32_t question, int64_t token, int32_t name, int64_t correlation, int32_t status);

// Counts from 1. A number handed back by a failed launch is used again, so no gap stays.
class Numbering {
public:
    uint64_t take() { return returned_.empty() ? ++last_ : takeReturned(); }
    bool hasGaps() const { return !returned_.empty(); }
    uint64_t last() const { return last_; }
    // Only without gaps.
    void takeNext(uint64_t count) { last_ += count; }
    void giveBack(uint64_t number);
    // Forgets the gaps, and returns the highest number taken.
    uint64_t seal();

private:
    GPUPROF_OFF_PATH uint64_t takeReturned();

    uint64_t last_ = 0;
    std::vector<uint64_t> returned_;
};

// What gpuprof_drain reports, as 64-bit words. DrainStatus.java reads it.
struct DrainStatus {
    const Record* records;
    uint64_t count;
    uint64_t awaited;              // submitted before the last cut, and not yet delivered
    uint64_t outstanding;          // submitted at any time, and not yet delivered
    uint64_t launchesAllRejected;  // how many ran, if the filters passed none
    uint64_t hostWaits;
    uint64_t progress;  // changes while a back end is getting on with a long command
    std::array<uint64_t, kDomainCount> overflowed;
};

struct Recording {
    Recording(const Options& spec, Upcall java);

    // Whether the domain, back end, device and function fit. Launches have more filters.
    bool covers(const Record& record) const;
    // Whether the name filter still has to be asked about this kernel.
    bool mustAskAbout(NameId kernel) const;
    // Numbers a launch and applies the kernel filters.
    bool selectLaunch(const Record& launch);
    // Whether it wants every launch of its back ends, with no question to Java.
    bool takesLaunchesUnasked() const;
    void unselectLaunch(const Record& launch);
    bool listensTo(NameId function) const;
    // The drain thread's core read the buffer last. This fetches a record's place while its work runs.
    void prefetchRoom() const;
    void append(const Record& record);
    void drain(DrainStatus& status);

    Upcall upcall;
    int64_t token;
    uint32_t domains;
    uint32_t backends;
    NameId device;
    bool filtersNames;
    uint64_t firstLaunch;
    uint64_t lastLaunch;
    std::vector<uint64_t> launchIds;
    std::vector<NameId> functions;
    std::vector<std::string> counters;
    uint64_t callSitesLeft;
    uint64_t exactTimesLeft;        // as many as Java keeps; later records get no time of submission
    uint64_t backlogPatienceNanos;  // 0 unless launches in flight are capped
    bool exclusive;                 // mutes the recordings that were open before it
    size_t capacity;

    bool admitting = true;
    bool listening = false;
    bool asksForScope = false;
    uint64_t muted = 0;
    std::optional<Numbering> numberingBefore;  // restored when an exclusive recording stops
    uint64_t firstSequence = 0;
    uint64_t launchBase = 0;
    uint64_t cut = 0;
    uint64_t awaited = 0;
    uint64_t outstanding = 0;
    uint64_t launchesSeen = 0;
    uint64_t launchesSelected = 0;
    uint64_t hostWaitBase = 0;

    // Java folds one buffer in place while the other fills.
    std::vector<Record> filling;
    std::vector<Record> draining;

private:
    struct Ranked {
        uint64_t sequence;
        uint64_t rank;
    };

    bool hasRange() const;
    bool passesName(const Record& launch) const;
    // Counts the record as lost if the buffer is full.
    GPUPROF_OFF_PATH bool makeRoomFor(const Record& record);

    friend class Recorder;
    std::unordered_map<NameId, bool> nameVerdicts_;
    Numbering ranks_;
    std::array<Ranked, 256> recentRanks_{};  // lets a failed launch hand its rank back
    std::array<uint64_t, kDomainCount> overflowed_{};
};

}  // namespace gpuprof
