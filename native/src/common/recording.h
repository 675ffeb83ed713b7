// One open recording: what it wants, and the records waiting for Java. The Recorder's lock guards it.
#pragma once

#include <array>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/launch_filter.h"
#include "common/numbering.h"
#include "common/options.h"
#include "common/record.h"
#include "common/support.h"

namespace gpuprof {

// The only call into Java: it tells a recording's API listeners of a call.
enum class CallPhase : uint8_t { Entry, Exit };
using Upcall = void (*)(int32_t isEntry, int64_t token, int32_t name, int64_t correlation, int32_t status);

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
    // Numbers a launch and applies the kernel filters. An undecided one is treated as selected until decide().
    Choice chooseLaunch(const Record& launch);
    // Takes Java's verdict on a name, and drops the launches that turn out to be unwanted.
    void decide(NameId kernel, bool matches);
    bool isUndecided(const Record& record) const { return undecided_.count(record.sequence) != 0; }
    // Whether it wants every launch of its back ends, and nothing but the record.
    bool takesLaunchesUnasked() const;
    // Spends the allowances of call sites and of exact times on a selected record.
    void spendAllowances();

    // Waits for an admitted record, until finish().
    void expect(const Record& record);
    // False for a launch that was admitted while undecided, and then rejected.
    bool stillWants(const Record& record) const { return disowned_.empty() || disowned_.count(record.sequence) == 0; }
    // Returns stillWants().
    bool finish(const Record& record);
    // finish() for a launch that the vendor refused.
    void withdrawLaunch(const Record& launch);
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
    LaunchFilter filter;
    std::vector<NameId> functions;
    std::vector<std::string> counters;
    uint64_t callSitesLeft;
    uint64_t exactTimesLeft;        // as many as Java keeps; later records get no time of submission
    uint64_t backlogPatienceNanos;  // 0 unless launches in flight are capped
    bool exclusive;                 // mutes the recordings that were open before it
    size_t capacity;

    bool admitting = true;
    bool listening = false;
    uint64_t mutes = 0;  // a bit for each recording
    bool isMuted = false;
    uint64_t mutedAfterLaunch = 0;
    uint64_t firstSequence = 0;
    uint64_t unmutedAtSequence = 0;
    LaunchIds launchIds;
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
    void stopWaitingFor(uint64_t sequence);
    // Counts the record as lost if the buffer is full.
    GPUPROF_OFF_PATH bool makeRoomFor(const Record& record);

    // By sequence: whether the launch is in flight. Records of undecided launches wait in `filling`, which keeps
    // their order, and nothing is drained meanwhile.
    std::unordered_map<uint64_t, bool> undecided_;
    std::unordered_set<uint64_t> disowned_;  // rejected, and still in flight
    std::array<uint64_t, kDomainCount> overflowed_{};
};

}  // namespace gpuprof
