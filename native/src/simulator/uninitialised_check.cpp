#include "simulator/uninitialised_check.h"

#include <algorithm>

namespace gpuprof::simulator {
namespace {

// The check takes the -1 of a lane that does not matter for an index. Every store of a vector of three has such a lane.
Ref shuffleWithoutGaps(Ref shuffle) {
    std::vector<int> mask(shapeOf(shuffle).lanes);
    for (unsigned i = 0; i < mask.size(); i++) mask[i] = llvm.GetMaskValue(shuffle, i);
    if (*std::min_element(mask.begin(), mask.end()) >= 0) return nullptr;
    const int used = std::max(0, *std::max_element(mask.begin(), mask.end()));
    for (int& lane : mask) {
        if (lane < 0) lane = used;
    }
    return Builder(shuffle).shuffle(llvm.GetOperand(shuffle, 0), llvm.GetOperand(shuffle, 1), mask);
}

// The interpreter only copies the value.
Ref copyInPlaceOf(Ref freeze) {
    const Ref value = llvm.GetOperand(freeze, 0);
    const Ref truth = llvm.Int1TypeInContext(llvm.GetTypeContext(llvm.TypeOf(value)));
    return llvm.BuildSelect(Builder(freeze), llvm.ConstInt(truth, 1, 0), value, value, "");
}

}  // namespace

bool suitToUninitialisedCheck(Ref function) {
    bool changed = false;
    for (const Ref each : instructionsOf(function)) {
        Ref replacement = nullptr;
        if (is(Op::Shuffle, each)) replacement = shuffleWithoutGaps(each);
        if (is(Op::Freeze, each)) replacement = copyInPlaceOf(each);
        if (replacement == nullptr) continue;
        llvm.ReplaceAllUsesWith(each, replacement);
        llvm.InstructionEraseFromParent(each);
        changed = true;
    }
    return changed;
}

}  // namespace gpuprof::simulator
