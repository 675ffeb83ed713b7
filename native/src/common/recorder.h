// Decides which recordings own a piece of work, and carries its records to them.
//
// A back end calls admit() on the submitting thread, before the vendor sees the work. It then ends
// each admitted record with exactly one of settle(), withdraw() or lose(); a read waits until it has.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "common/backend.h"
#include "common/backlog.h"
#include "common/lane.h"
#include "common/recording.h"
#include "common/spin_lock.h"
#include "common/support.h"
#include "common/thread_state.h"

namespace gpuprof {

// NativeShim.Command has the same order.
enum class Command : uint8_t { Cut, Stop, Release, Listen, StopListening, Stream };

class Recorder {
public:
    static constexpr int kSlots = 64;

    // The whole cost of a domain that is off.
    bool wants(Domain domain) const { return (wanted_.load(std::memory_order_relaxed) & bitOf(domain)) != 0; }
    bool wantsApiCalls() const { return (wanted_.load(std::memory_order_relaxed) & kApiOrListener) != 0; }
    bool capsBacklog() const { return (wanted_.load(std::memory_order_relaxed) & kCapsBacklog) != 0; }

    // Needs kind, backend, name and device. Adds order, thread, region and Java stack, and says whether
    // any recording may want the result. Taking the stack sits out a pause of the JVM, so hold no lock.
    bool admit(Record& record, ThreadState& thread = threadState()) noexcept;
    // Delivers finished records.
    void settle(const Record* records, size_t count) noexcept;
    void settle(const Record& record) noexcept { settle(&record, 1); }
    // The vendor refused the work. Call it for a launch even if admit() said no: it returns its number.
    GPUPROF_OFF_PATH void withdraw(const Record& record) noexcept;
    // The work ran, but its record will never come. Values of its domain then fail with the reason.
    void lose(const Record& record, const std::string& reason) noexcept;
    // Delivers a further record for the recordings of an admitted one, such as a counter.
    void emit(const Record& record) noexcept;
    // Delivers one command of an admitted submission whose commands are known only once they have run, to those
    // owners whose filters it passes. `part` starts as a copy of the submission, which ends with withdraw().
    void emitPart(const Record& part, NameId whyNotCounted) noexcept;
    // admit() and settle() in one, for what is over when it is reported.
    void report(Record record) noexcept;
    // Makes a domain of this back end fail in the recordings that are open or still waiting.
    void distrust(BackendId backend, Domain domain, const std::string& reason) noexcept;

    // In place of admit(), for work of which nothing is known yet, from Backend::catchUp() or poll(). Needs the
    // backend. Every open recording then waits for settleReserved(), withdraw() or lose(); withdraw no Kind::Kernel.
    // A muted recording waits only for a release.
    void reserve(Record& place, bool isRelease = false) noexcept;
    // Applies the filters and delivers. Launches must come in the order of submission.
    void settleReserved(Record record) noexcept;
    // Those of a record's recordings that have not been given up.
    uint64_t ownersOf(const Record& record);
    // Whether some thread's scope is not in its ThreadState; see assignScope().
    bool hasAssignedScopes() const { return (wanted_.load(std::memory_order_relaxed) & kAssignedScopes) != 0; }
    // The calling thread's scope.
    Scope scopeOf(const ThreadState& thread) noexcept;

    // For a driver that ends launches inside their calls. If the only recording takes every launch unasked, this gives
    // the thread the lane, until something else is admitted or changes.
    GPUPROF_OFF_PATH void offerLane(BackendId backend, ThreadState& thread) noexcept;
    // In place of admit(); null unless the thread has the lane. Fill the launch in, and end it with one of the next
    // two.
    Lane::Launch* enterLane(ThreadState& thread) noexcept;
    // The launch has ended, and has its times.
    void finishInLane() noexcept { lane_.finish(); }
    // It has not. Returns its record, as admit() would have left it.
    GPUPROF_OFF_PATH Record leaveLane() noexcept;

    // The counters that the owners of an admitted launch asked for. It may wait briefly for a name filter, so hold no
    // lock that poll() needs.
    std::set<std::string> countersFor(const Record& launch);
    // Tells API listeners. Returns whether there was one. It calls Java, so hold no lock.
    bool notifyListeners(CallPhase phase, const Record& call) noexcept;
    // The application waited for the device. JMH warns about benchmarks that never do.
    void noteHostWait() noexcept;
    // While capsBacklog(), call after a submission. `collect` must start queued work and settle what is done.
    void waitForRoom(const std::function<void()>& collect, uint64_t longestNanos = UINT64_MAX) noexcept;

    // The rest serves the C API.
    int open(std::unique_ptr<Recording> recording);
    void control(int slot, Command command);
    void drain(int slot, DrainStatus& status);
    std::optional<NameId> undecidedKernel(int slot);
    void decideKernel(int slot, NameId kernel, bool matches);
    // Overrides the scope of the Java thread that has this key (jvm.h), or ends that. It is for a virtual thread,
    // which changes carriers, and for a thread that opened its region before the recording.
    void assignScope(uint64_t key, const std::optional<Scope>& scope);
    void waitForRecords(int64_t nanos);
    Demand demandOn(BackendId backend);
    uint32_t backendsOf(int slot);

private:
    static constexpr uint32_t kListener = 1U << 16;
    static constexpr uint32_t kCapsBacklog = 1U << 17;
    static constexpr uint32_t kAssignedScopes = 1U << 18;
    static constexpr uint32_t kApiOrListener = kListener | bitOf(Domain::Api);

    static constexpr uint64_t bitOfSlot(int slot) { return uint64_t{1} << slot; }

    template <class Visit>
    void forEach(uint64_t slots, const Visit& visit);
    template <class Visit>
    void forEachOwner(const Record& record, const Visit& visit);

    static void stamp(Record& record, const ThreadState& thread, const Scope& scope);
    uint64_t takeSequence();
    Choice choose(Recording& recording, const Record& record);
    void settleOne(const Record& record);
    void deliver(Recording& recording, const Record& record);
    GPUPROF_OFF_PATH void wakeDrain();
    void setMuted(Recording& recording, bool isMuted);
    void refresh();

    void closeLane();
    void catchUpWithLane();
    GPUPROF_OFF_PATH void admitFromLane(uint64_t launches);
    __attribute__((noinline)) void settleFromLane();
    GPUPROF_OFF_PATH void wakeDrainForLane() noexcept;

    Lane lane_;
    SpinLock mutex_;
    std::condition_variable_any filling_;
    std::array<std::unique_ptr<Recording>, kSlots> slots_;
    uint64_t used_ = 0;
    uint64_t admitting_ = 0;
    uint64_t muted_ = 0;  // open, but left out of admitting_
    uint64_t sequence_ = 0;
    Numbering launches_;
    std::unordered_map<uint64_t, Scope> assignedScopes_;
    Backlog backlog_;
    bool backlogStuck_ = false;
    bool verdictIsLate_ = false;  // nobody waits again until one has come
    bool wakeDrain_ = false;
    bool recordsComeFast_ = false;
    std::atomic<uint32_t> wanted_{0};
    std::atomic<uint64_t> hostWaits_{0};
};

inline Lane::Launch* Recorder::enterLane(ThreadState& thread) noexcept {
    if (thread.laneTicket == 0) return nullptr;
    if (lane_.isHalfFull(thread.laneTicket)) wakeDrainForLane();
    return lane_.enter(thread.laneTicket);
}

template <class Visit>
void Recorder::forEach(uint64_t slots, const Visit& visit) {
    for (; slots != 0; slots &= slots - 1) {
        const int slot = __builtin_ctzll(slots);
        visit(*slots_[slot], slot);
    }
}

// A slot may have been given up and reused since the record was admitted.
template <class Visit>
void Recorder::forEachOwner(const Record& record, const Visit& visit) {
    forEach(record.recordings & used_, [&](Recording& recording, int) {
        if (record.sequence >= recording.firstSequence) visit(recording);
    });
}

inline Recorder& recorder() { return preloaded<Recorder>.value; }

}  // namespace gpuprof
