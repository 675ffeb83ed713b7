#include "simulator/guarded_loads.h"

#include <algorithm>
#include <utility>

#include "simulator/oclgrind.h"

namespace gpuprof::simulator {
namespace {

// Past this many, they all count as used.
constexpr size_t kMostOrigins = 8;

// The optimiser moves a load only if it cannot fault, and it knows that only of a fixed address.
bool mayHaveBeenMoved(Ref instruction) {
    if (!is(Op::Load, instruction) || llvm.GetVolatile(instruction) != 0) return false;
    const Ref pointer = llvm.GetOperand(instruction, 0);
    return llvm.IsConstant(pointer) != 0 && llvm.GetPointerAddressSpace(llvm.TypeOf(pointer)) == kLocalSpace &&
           shapeOf(instruction).bits != 0;
}

bool onlyPassesValuesOn(Ref instruction) {
    const Op op = llvm.GetInstructionOpcode(instruction);
    if (op == Op::Call) return builtinCalledBy(instruction).startsWith("llvm.") && shapeOf(instruction).bits != 0;
    if (op != Op::Phi) return op >= Op::Add && op != Op::Load && op != Op::Store;
    // A block's phis take their values all at once, which the following below does not model.
    const auto users = usersOf(instruction);
    return std::none_of(users.begin(), users.end(), [&](Ref user) {
        return is(Op::Phi, user) && llvm.GetInstructionParent(user) == llvm.GetInstructionParent(instruction);
    });
}

// Only such a value stands for an `if`. Data that happens to be zero does not.
bool isTruthValue(Ref value) {
    const bool isWidened = is(Op::SExt, value) || is(Op::ZExt, value);
    return shapeOf(isWidened ? llvm.GetOperand(value, 0) : value).bits == 1;
}

// The operands that the result has depended on this time.
std::vector<Ref> decisiveOperands(Ref item, Ref instruction) {
    std::vector<Ref> operands = operandsOf(instruction);
    const Op op = llvm.GetInstructionOpcode(instruction);
    if (op == Op::Phi) {
        for (unsigned i = 0; i < operands.size(); i++) {
            if (llvm.GetIncomingBlock(instruction, i) == oclgrind().previousBlock(item)) return {operands[i]};
        }
    }
    if (op == Op::Select && !shapeOf(operands[0]).isVector) {
        return {operands[0], operands[oclgrind().valueOf(item, operands[0]).bits() != 0 ? 1 : 2]};
    }
    const Shape shape = shapeOf(instruction);
    if ((op == Op::And || op == Op::Or || op == Op::Mul) && !shape.isVector) {
        const uint64_t absorbing = op == Op::Or ? lowBits(shape.bits) : 0;
        for (const Ref operand : operands) {
            if (isTruthValue(operand) && oclgrind().valueOf(item, operand).bits() == absorbing) return {operand};
        }
    }
    return operands;
}

}  // namespace

GuardedLoads::GuardedLoads(Ref kernel) {
    for (const Ref function : functionsReachedFrom(kernel)) {
        for (const Ref instruction : instructionsOf(function)) {
            if (mayHaveBeenMoved(instruction)) follow(instruction);
        }
    }
}

void GuardedLoads::follow(Ref load) {
    const Ref pointer = llvm.GetOperand(load, 0);
    const uint64_t bytes = uint64_t{shapeOf(load).lanes} * ((shapeOf(load).bits + 7) / 8);
    const auto known = std::find_if(variables_.begin(), variables_.end(), [&](const Variable& each) {
        return each.pointer == pointer && each.bytes == bytes;
    });
    loads_.insert(load);
    if (known == variables_.end()) variables_.push_back({pointer, bytes});
    for (std::vector<Ref> open = usersOf(load); !open.empty();) {
        const Ref user = open.back();
        open.pop_back();
        const auto [dependant, isNew] = dependants_.emplace(user, onlyPassesValuesOn(user));
        if (!isNew || !dependant->second) continue;
        for (const Ref next : usersOf(user)) open.push_back(next);
    }
}

void GuardedLoads::groupBegins(size_t items) {
    carried_.assign(isEmpty() ? 0 : items, {});
    stretch_ = 0;
}

// A variable has the same address in every group.
void GuardedLoads::locate(Ref item) {
    if (isLocated_ || item == nullptr) return;
    for (Variable& variable : variables_) variable.address = oclgrind().valueOf(item, variable.pointer).bits();
    isLocated_ = true;
}

GuardedLoads::Stretch& GuardedLoads::stretchOf(Variable& variable, uint32_t index) {
    if (variable.stretches.size() <= index) variable.stretches.resize(index + 1);
    return variable.stretches[index];
}

void GuardedLoads::touched(Ref item, uint32_t id, Touch touch, uint64_t address, uint64_t bytes) {
    locate(item);
    for (Variable& variable : variables_) {
        if (address >= variable.address + variable.bytes || address + bytes <= variable.address) continue;
        const Origin origin{static_cast<uint32_t>(&variable - variables_.data()), stretch_};
        if (touch == Touch::Write) stretchOf(variable, stretch_).writers.add(id);
        if (touch == Touch::Atomic) stretchOf(variable, stretch_).atomics.add(id);
        if (touch == Touch::Read) id == kWholeGroup ? use(id, {origin}) : reads_.push_back(origin);
    }
}

void GuardedLoads::use(uint32_t id, const Origins& origins) {
    for (const Origin& origin : origins) stretchOf(variables_[origin.variable], origin.stretch).readers.add(id);
}

void GuardedLoads::executed(Ref item, uint32_t id, Ref instruction) {
    locate(item);
    auto& carried = carried_[id];
    if (!reads_.empty()) {
        if (loads_.count(instruction) != 0) {
            carried[instruction] = reads_;
        } else {
            use(id, reads_);
        }
        reads_.clear();
    }
    const auto dependant = dependants_.find(instruction);
    if (dependant == dependants_.end()) return;
    Origins origins;
    for (const Ref operand : decisiveOperands(item, instruction)) {
        const auto behind = carried.find(operand);
        if (behind != carried.end()) origins.insert(origins.end(), behind->second.begin(), behind->second.end());
    }
    if (!dependant->second || origins.size() > kMostOrigins) use(id, std::exchange(origins, {}));
    if (dependant->second) carried[instruction] = std::move(origins);
}

void GuardedLoads::passedLocalFence() { stretch_++; }

void GuardedLoads::groupEnds() {
    for (Variable& variable : variables_) {
        for (const Stretch& each : variable.stretches) {
            variable.hasRace |= each.readers.racesWith(each.writers) || each.readers.racesWith(each.atomics) ||
                                each.atomics.racesWith(each.writers);
        }
        variable.stretches.clear();
    }
}

bool GuardedLoads::isHarmless(uint64_t address) const {
    bool isWatched = false;
    for (const Variable& variable : variables_) {
        if (address < variable.address || address >= variable.address + variable.bytes) continue;
        if (variable.hasRace) return false;
        isWatched = true;
    }
    return isWatched;
}

}  // namespace gpuprof::simulator
