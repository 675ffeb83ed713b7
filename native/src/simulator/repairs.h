// Corrects the results that Oclgrind's interpreter gets wrong, right after it has computed them. The kernel's code
// stays as it is, and so do the counters of every kernel that needs no correction.
#pragma once

#include <unordered_map>

#include "simulator/llvm.h"
#include "simulator/value.h"

namespace gpuprof::simulator {

// An instruction that a work-item has just executed.
struct Executed {
    Ref item;
    Ref instruction;
    Value result;
    unsigned operandBits;  // of an element of the first operand
    unsigned resultBits;

    Value operand(unsigned index) const;
    int64_t signedOperand(unsigned index, unsigned lane) const {
        return signExtended(operand(index).bits(lane), operandBits);
    }

    template <class Compute>
    void setEachLane(const Compute& bitsOfLane) const {
        for (unsigned lane = 0; lane < result.lanes; lane++) result.setBits(lane, bitsOfLane(lane));
    }

    template <class Compute>
    void setEachReal(const Compute& numberOfLane) const {
        for (unsigned lane = 0; lane < result.lanes; lane++) result.setReal(lane, numberOfLane(lane));
    }
};

using Recompute = void (*)(const Executed&);

// Both give null where Oclgrind is right, or only leaves stray bits above an odd width.
Recompute recomputationOfInstruction(Ref instruction);
Recompute recomputationOfBuiltin(Ref call);

class Repairs {
public:
    explicit Repairs(Ref kernel);

    void apply(Ref item, Ref instruction, const Value& result) const;

private:
    struct Repair {
        Recompute recompute;
        unsigned operandBits;
        unsigned resultBits;
        bool hasOddResult;
    };

    std::unordered_map<Ref, Repair> byInstruction_;
};

}  // namespace gpuprof::simulator
