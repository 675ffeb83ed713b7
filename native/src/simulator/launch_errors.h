// The distinct errors of one launch.
#pragma once

#include <map>
#include <set>

#include "simulator/guarded_loads.h"
#include "simulator/kernel_error.h"

namespace gpuprof::simulator {

class LaunchErrors {
public:
    void add(KernelError error);

    // Emits them, or without the checks only the fatal ones. Returns whether one was fatal.
    bool report(const Record& launch, bool withChecks, const SourceFiles& files, const GuardedLoads& loads) const;

private:
    // Where an error has been seen.
    struct Sightings {
        std::set<uint64_t> localReadRaces;  // these may turn out to be harmless
        bool elsewhere = false;
    };

    std::map<KernelError, Sightings> errors_;
    std::map<std::string, size_t> countsByKind_;
};

// What a launch is told that the simulator gave up on.
std::string refusalText(const std::string& limit, const std::string& where);

}  // namespace gpuprof::simulator
