// The optimiser may move the load of a local variable out of its `if`, and let a later choice throw the value away.
// Oclgrind then reports a race that the source does not have. So for the variables that can be loaded that way, this
// follows each loaded value, and finds the races of those that have an effect.
#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "simulator/llvm.h"

namespace gpuprof::simulator {

class GuardedLoads {
public:
    static constexpr uint32_t kWholeGroup = UINT32_MAX;

    enum class Touch : uint8_t { Read, Write, Atomic };

    explicit GuardedLoads(Ref kernel);

    bool isEmpty() const { return variables_.empty(); }

    void groupBegins(size_t items);
    // An access to local memory. `item` is the interpreter's, and `id` its number in the group.
    void touched(Ref item, uint32_t id, Touch touch, uint64_t address, uint64_t bytes);
    // Follows the instruction's accesses.
    void executed(Ref item, uint32_t id, Ref instruction);
    void passedLocalFence();
    void groupEnds();

    // Whether a race between a read and a write of this address can only be one of a value that was thrown away.
    bool isHarmless(uint64_t address) const;

private:
    // Nobody, one work-item, or several.
    struct Who {
        std::optional<uint32_t> id;

        void add(uint32_t other) { id = !id || id == other ? other : kWholeGroup; }
        bool racesWith(const Who& other) const { return id && other.id && (id != other.id || id == kWholeGroup); }
    };

    // One variable between two barriers.
    struct Stretch {
        Who readers;
        Who writers;
        Who atomics;
    };

    struct Variable {
        Ref pointer;
        uint64_t bytes;
        uint64_t address = 0;
        std::vector<Stretch> stretches{};
        bool hasRace = false;
    };

    struct Origin {
        uint32_t variable;
        uint32_t stretch;
    };
    using Origins = std::vector<Origin>;

    void follow(Ref load);
    void locate(Ref item);
    static Stretch& stretchOf(Variable& variable, uint32_t index);
    void use(uint32_t id, const Origins& origins);

    std::vector<Variable> variables_;
    std::unordered_set<Ref> loads_;
    std::unordered_map<Ref, bool> dependants_;               // whether it only passes values on
    std::vector<std::unordered_map<Ref, Origins>> carried_;  // by work-item: the loads behind each value
    Origins reads_;                                          // of the current instruction
    uint32_t stretch_ = 0;
    bool isLocated_ = false;
};

}  // namespace gpuprof::simulator
