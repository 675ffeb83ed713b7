// Oclgrind keeps an integer of odd width in whole bytes and then treats it as that wide. It leaves stray bits above the
// width, and takes the sign from the wrong bit. Here every such value is kept with zeros above its width.
#include "simulator/repairs.h"

#include <bitset>

#include "simulator/oclgrind.h"

namespace gpuprof::simulator {
namespace {

void extendSign(const Executed& it) {
    it.setEachLane([&](unsigned lane) { return it.signedOperand(0, lane); });
}

// Oclgrind also rounds a 64-bit integer twice on its way to a float.
void signedToReal(const Executed& it) {
    it.setEachReal([&](unsigned lane) { return it.signedOperand(0, lane); });
}

void shiftSigned(const Executed& it) {
    it.setEachLane([&](unsigned lane) { return it.signedOperand(0, lane) >> (it.operand(1).bits(lane) & 63); });
}

// An odd width is under 64 bits, so this cannot overflow. Like Oclgrind, it gives 0 for a division by zero.
template <bool IsRemainder>
void divideSigned(const Executed& it) {
    it.setEachLane([&](unsigned lane) {
        const int64_t dividend = it.signedOperand(0, lane);
        const int64_t divisor = it.signedOperand(1, lane);
        return divisor == 0 ? 0 : IsRemainder ? dividend % divisor : dividend / divisor;
    });
}

void compareSigned(const Executed& it) {
    const Comparison comparison = llvm.GetICmpPredicate(it.instruction);
    it.setEachLane([&](unsigned lane) {
        const int64_t left = it.signedOperand(0, lane);
        const int64_t right = it.signedOperand(1, lane);
        if (left == right) return comparison == Comparison::GreaterOrEqual || comparison == Comparison::LessOrEqual;
        return (left > right) == (comparison < Comparison::Less);
    });
}

// A vector of narrow integers is packed, but Oclgrind gives each lane its own bytes.
void repack(const Executed& it) {
    const Value from = it.operand(0);
    std::bitset<size_t{16} * 64> packed;
    for (unsigned lane = from.lanes; lane-- > 0;) {
        packed = packed << it.operandBits | decltype(packed)(from.bits(lane) & lowBits(it.operandBits));
    }
    it.setEachLane([&](unsigned lane) {
        return (packed >> size_t{lane} * it.resultBits & decltype(packed)(lowBits(it.resultBits))).to_ullong();
    });
}

bool isOddVector(const Shape& shape) { return shape.isVector && shape.hasOddWidth(); }

}  // namespace

Value Executed::operand(unsigned index) const { return oclgrind().valueOf(item, llvm.GetOperand(instruction, index)); }

Recompute recomputationOfInstruction(Ref instruction) {
    const Op op = llvm.GetInstructionOpcode(instruction);
    if (op == Op::Call) return recomputationOfBuiltin(instruction);
    const Shape from = shapeOf(llvm.GetOperand(instruction, 0));
    if (op == Op::BitCast) return isOddVector(from) || isOddVector(shapeOf(instruction)) ? repack : nullptr;
    if (op == Op::SIToFP && from.bits == 64) return signedToReal;
    if (!from.hasOddWidth()) return nullptr;
    switch (op) {
        case Op::SExt:
            return extendSign;
        case Op::SIToFP:
            return signedToReal;
        case Op::AShr:
            return shiftSigned;
        case Op::SDiv:
            return divideSigned<false>;
        case Op::SRem:
            return divideSigned<true>;
        case Op::ICmp:
            return llvm.GetICmpPredicate(instruction) >= Comparison::Greater ? compareSigned : nullptr;
        default:
            return nullptr;
    }
}

Repairs::Repairs(Ref kernel) {
    for (const Ref function : functionsReachedFrom(kernel)) {
        for (const Ref instruction : instructionsOf(function)) {
            const Shape result = shapeOf(instruction);
            if (result.bits == 0 || result.bits > 64) continue;
            const Recompute recompute = recomputationOfInstruction(instruction);
            const bool isPlainTruth = !result.isVector && (is(Op::ICmp, instruction) || is(Op::FCmp, instruction));
            if (recompute == nullptr && (!result.hasOddWidth() || isPlainTruth)) continue;
            const unsigned operandBits = shapeOf(llvm.GetOperand(instruction, 0)).bits;
            byInstruction_[instruction] = {recompute, operandBits, result.bits, result.hasOddWidth()};
        }
    }
}

void Repairs::apply(Ref item, Ref instruction, const Value& result) const {
    const auto found = byInstruction_.find(instruction);
    if (found == byInstruction_.end()) return;
    const Repair& repair = found->second;
    const Executed executed{item, instruction, result, repair.operandBits, repair.resultBits};
    if (repair.recompute != nullptr) repair.recompute(executed);
    if (repair.hasOddResult) {
        executed.setEachLane([&](unsigned lane) { return result.bits(lane) & lowBits(repair.resultBits); });
    }
}

}  // namespace gpuprof::simulator
