// Counts one simulated launch, and reports it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/record.h"
#include "simulator/kernel_code.h"
#include "simulator/kernel_error.h"
#include "simulator/warp_model.h"

namespace gpuprof::simulator {

class Launch {
public:
    explicit Launch(Ref invocation);

    void groupBegins(Ref group);
    void accessed(Ref memory, size_t address, size_t bytes, bool isStore);
    void accessedAtomically() { atomics_++; }
    // Follows the instruction's accesses.
    void executed(Ref item, Ref instruction);
    // An element of async_work_group_copy, made by the group at its next barrier.
    void copied(Ref memory, size_t address, size_t bytes, bool isStore);
    void passedBarrier();
    void groupEnds();
    void logged(const char* message);

    // Emits counters and errors for the launch that this record stands for.
    void report(Record& launch, bool withErrors);

private:
    void countBytes(const Step& access);
    void trace(const Step& step);
    void reportError(const Record& launch, const KernelError& error);
    void emitCounters(const Record& launch, size_t measured);

    SourceFiles files_;
    Sites sites_;
    std::vector<Counts> counts_;  // by site id
    uint64_t workItems_ = 0;
    std::set<KernelError> errors_;

    Size3 groupSize_{};
    std::vector<Trace> traces_;  // by linear local id
    size_t tracedSteps_ = 0;
    bool traceOverflowed_ = false;

    Ref item_ = nullptr;
    Trace* itemTrace_ = nullptr;
    uint32_t lastSite_ = 0;
    std::vector<Step> accesses_;
    std::vector<Step> copies_;
    uint64_t atomics_ = 0;
};

}  // namespace gpuprof::simulator
