// One recording: it joins what it wants, what it waits for and what it holds for Java. The Recorder's lock guards it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/drain_signal.h"
#include "common/numbering.h"
#include "common/options.h"
#include "common/pending.h"
#include "common/record_buffer.h"
#include "common/selection.h"

namespace gpuprof {

// The only call into Java: it tells a recording's API listeners of a call.
using Upcall = void (*)(int32_t isEntry, int64_t token, int32_t name, int64_t correlation, int32_t status);

struct ApiListener {
    Upcall upcall;
    int64_t token;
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
    RecordBuffer::Losses overflowed;
};

class Recording {
public:
    // Work that has already taken a number in `order` is not its own.
    Recording(const Options& spec, Upcall java, Order& order, DrainSignal& drainSignal);

    const Selection& selection() const { return selection_; }
    const Pending& pending() const { return pending_; }
    const std::vector<std::string>& counters() const { return counters_; }
    // 0 unless launches in flight are capped.
    uint64_t backlogPatienceNanos() const { return backlogPatienceNanos_; }
    bool wantsStack() const { return callSitesLeft_ != 0 && !mutedAfterLaunch_; }
    // A slot may have been given up and reused since a record was admitted.
    bool existedAt(uint64_t sequence) const { return sequence >= openedAt_; }
    // Whether it has not been muted since then.
    bool hasAdmittedSince(uint64_t sequence) const { return sequence >= admittingSince_; }

    // Returns whether the work may be wanted. If so, a read waits for it.
    bool admit(const Record& record);
    void reserve(const Record& place) { pending_.expectWork(place.sequence); }
    // Each of these three ends the wait for admitted work.
    void settle(const Record& record);
    void stopWaitingFor(const Record& record) { pending_.workEnded(record.sequence); }
    void withdraw(const Record& record);
    // Refused work that admit() rejected has been counted all the same.
    void withdrawRejected(const Record& record) { selection_.giveBack(record); }

    // For a record that no read waits for: it is delivered unless its launch was rejected.
    void emit(const Record& record);
    // For work that was not known when it was submitted: the filters apply now.
    void offer(const Record& record, std::string_view whyNotCounted = "");
    uint64_t nextLaunchNumber() const { return launchIds_.numberOf(selection_.launchesSeen() + 1); }

    void decide(NameId kernel, bool matches);
    void cut(uint64_t sequence) { pending_.cut(sequence); }
    void drain(DrainStatus& status);
    void noteHostWait() { hostWaits_++; }

    // While it is muted, it sees only releases, and launches take none of its ids.
    void setMuted(bool isMuted, Order& order);
    void setListening(bool isListening) { isListening_ = isListening; }
    std::optional<ApiListener> listener() const { return isListening_ ? std::optional(listener_) : std::nullopt; }

private:
    Choice select(const Record& record);
    void deliver(const Record& record);
    void spendCallSite() { callSitesLeft_ -= wantsStack() ? 1 : 0; }

    Selection selection_;
    Pending pending_;
    RecordBuffer buffer_;
    LaunchIds launchIds_;
    DrainSignal& drainSignal_;

    const ApiListener listener_;
    const std::vector<std::string> counters_;
    const uint64_t backlogPatienceNanos_;
    const uint64_t openedAt_;
    uint64_t admittingSince_;
    std::optional<uint64_t> mutedAfterLaunch_;
    uint64_t callSitesLeft_;
    uint64_t hostWaits_ = 0;
    bool isListening_ = false;
};

}  // namespace gpuprof
