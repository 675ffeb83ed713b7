#include "simulator/vector_stores.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace gpuprof::simulator {
namespace {

Ref storedValue(Ref store) { return llvm.GetOperand(store, 0); }
Ref destinationOf(Ref store) { return llvm.GetOperand(store, 1); }
unsigned spaceOf(Ref pointer) { return llvm.GetPointerAddressSpace(llvm.TypeOf(pointer)); }

// A pointer as its base and its indices. One that is no element's address is its own element 0.
using Path = std::vector<Ref>;

bool isZero(Ref index) { return llvm.IsAConstantInt(index) != nullptr && llvm.ConstIntGetZExtValue(index) == 0; }

bool leadsTo(const Path& path, Ref pointer) {
    if (is(Op::ElementPointer, pointer) && operandsOf(pointer) == path) return true;
    return path.size() == 2 && path[0] == pointer && isZero(path[1]);
}

Ref baseTypeOf(Ref elementPointer) {
    return llvm.GetGEPSourceElementType != nullptr
               ? llvm.GetGEPSourceElementType(elementPointer)
               : llvm.GetElementType(llvm.TypeOf(llvm.GetOperand(elementPointer, 0)));
}

bool holdsVectorOfThree(Ref type) {
    const TypeKind kind = llvm.GetTypeKind(type);
    if (kind == TypeKind::Array) return holdsVectorOfThree(llvm.GetElementType(type));
    for (unsigned i = 0; kind == TypeKind::Struct && i < llvm.CountStructElementTypes(type); i++) {
        if (holdsVectorOfThree(llvm.StructGetTypeAtIndex(type, i))) return true;
    }
    return kind == TypeKind::Vector && llvm.GetVectorSize(type) == 3;
}

struct Component {
    Path vector;
    Ref type;
    unsigned lane;
};

// The compiler's own addresses are marked as in bounds, and those of Oclgrind's stores are not.
std::optional<Component> componentStoredBy(Ref instruction) {
    if (!is(Op::Store, instruction)) return std::nullopt;
    const Ref address = destinationOf(instruction);
    if (!is(Op::ElementPointer, address) || llvm.IsInBounds(address) != 0) return std::nullopt;
    Path path = operandsOf(address);
    const Ref lane = path.back();
    path.pop_back();
    if (path.size() < 2 || llvm.IsAConstantInt(lane) == nullptr) return std::nullopt;
    Ref type = baseTypeOf(address);
    for (size_t i = 2; i < path.size(); i++) {
        type = llvm.GetTypeKind(type) == TypeKind::Struct
                   ? llvm.StructGetTypeAtIndex(type, llvm.ConstIntGetZExtValue(path[i]))
                   : llvm.GetElementType(type);
    }
    if (llvm.GetTypeKind(type) != TypeKind::Vector) return std::nullopt;
    return Component{path, type, static_cast<unsigned>(llvm.ConstIntGetZExtValue(lane))};
}

// What Oclgrind has made of one store.
struct SplitStore {
    Path vector;
    Ref type = nullptr;
    Ref whole = nullptr;  // the store before the components, if there is one
    std::vector<Ref> stores;
    std::map<unsigned, Ref> byLane;

    // A vector of three is stored as one of four.
    bool coversThreeOfFour() const {
        return llvm.GetVectorSize(type) == 4 && byLane.size() == 3 && byLane.count(3) == 0;
    }

    bool isComplete() const {
        return whole != nullptr || byLane.size() == llvm.GetVectorSize(type) || coversThreeOfFour();
    }
};

std::vector<SplitStore> splitStoresOf(Ref function) {
    std::vector<SplitStore> found;
    Ref previous = nullptr;  // the latest instruction that is not just a step towards a component's store
    for (const Ref each : instructionsOf(function)) {
        if (is(Op::ElementPointer, each) || is(Op::ExtractElement, each)) continue;
        if (const auto component = componentStoredBy(each)) {
            const bool follows = previous != nullptr && is(Op::Store, previous) &&
                                 llvm.InstructionGetDebugLoc(previous) == llvm.InstructionGetDebugLoc(each);
            if (!follows || found.empty() || found.back().stores.back() != previous ||
                found.back().vector != component->vector) {
                const bool hasWhole = follows && llvm.TypeOf(storedValue(previous)) == component->type &&
                                      leadsTo(component->vector, destinationOf(previous));
                found.push_back({component->vector, component->type, hasWhole ? previous : nullptr, {}, {}});
            }
            found.back().stores.push_back(each);
            found.back().byLane[component->lane] = each;
        }
        previous = each;
    }
    return found;
}

void eraseStore(Ref store) {
    const Ref address = destinationOf(store);
    llvm.InstructionEraseFromParent(store);
    if (is(Op::ElementPointer, address) && llvm.GetFirstUse(address) == nullptr) {
        llvm.InstructionEraseFromParent(address);
    }
}

void join(const SplitStore& split) {
    const Builder builder(split.stores.back());
    const Ref first = split.whole != nullptr ? split.whole : split.byLane.at(0);
    Ref value = split.whole != nullptr ? storedValue(split.whole) : llvm.GetUndef(split.type);
    const bool isOfThree = llvm.GetVectorSize(split.type) == 4 && split.byLane.count(3) == 0 &&
                           llvm.IsConstant(value) != 0 &&
                           llvm.IsUndef(llvm.BuildExtractElement(builder, value, builder.number(3), "")) != 0;
    for (const auto& [lane, store] : split.byLane) {
        value = llvm.BuildInsertElement(builder, value, storedValue(store), builder.number(lane), "");
    }
    if (isOfThree) value = builder.shuffle(value, value, {0, 1, 2});
    const Ref type = llvm.PointerType(llvm.TypeOf(value), spaceOf(destinationOf(first)));
    const Ref joined = llvm.BuildStore(builder, value, llvm.BuildBitCast(builder, destinationOf(first), type, ""));
    llvm.SetAlignment(joined, llvm.GetAlignment(first));
    llvm.SetVolatile(joined, llvm.GetVolatile(first));
    std::for_each(split.stores.begin(), split.stores.end(), eraseStore);
    if (split.whole != nullptr) eraseStore(split.whole);
}

bool isKernelArgument(Ref value) {
    constexpr unsigned kKernelConvention = 76;
    return llvm.IsAArgument(value) != nullptr &&
           llvm.GetFunctionCallConv(llvm.GetParamParent(value)) == kKernelConvention;
}

// Null if it is not known. Two arguments of a kernel are taken to be different buffers.
Ref variableBehind(Ref pointer) {
    while (is(Op::ElementPointer, pointer) || is(Op::BitCast, pointer) || llvm.IsAConstantExpr(pointer) != nullptr) {
        pointer = llvm.GetOperand(pointer, 0);
    }
    const bool isKnown =
        is(Op::Alloca, pointer) || isKernelArgument(pointer) || llvm.IsAGlobalVariable(pointer) != nullptr;
    return isKnown ? pointer : nullptr;
}

bool mayOverlap(Ref one, Ref other) {
    if (shapeOf(one).kind != TypeKind::Pointer || spaceOf(one) != spaceOf(other)) return false;
    const Ref variable = variableBehind(one);
    const Ref otherVariable = variableBehind(other);
    return variable == nullptr || otherVariable == nullptr || variable == otherVariable;
}

bool mayWrite(Ref instruction, Ref pointer) {
    if (is(Op::Store, instruction)) return mayOverlap(destinationOf(instruction), pointer);
    const Ref callee = calleeOf(instruction);
    if (callee == nullptr) return false;
    const Builtin builtin = builtinCalledBy(instruction);
    if (builtin.startsWith("vload") || builtin.startsWith("llvm.lifetime")) return false;
    // Past a barrier, other work-items may have written.
    const bool mayWait = hasBody(callee) || builtin.name.find("barrier") != std::string_view::npos ||
                         builtin.name == "wait_group_events";
    if (mayWait && spaceOf(pointer) != kPrivateSpace) return true;
    std::vector<Ref> arguments = operandsOf(instruction);
    arguments.pop_back();  // the callee
    return std::any_of(arguments.begin(), arguments.end(), [&](Ref each) { return mayOverlap(each, pointer); });
}

// Walks back from the store, on every path, until it meets one of the starts or the function's entry.
bool mayBeWrittenBetween(const std::vector<Ref>& starts, Ref store, Ref pointer, const std::vector<Ref>& harmless) {
    const auto holds = [](const std::vector<Ref>& all, Ref one) {
        return std::count(all.begin(), all.end(), one) != 0;
    };
    std::set<Ref> seenBlocks;
    for (std::vector<Ref> open{store}; !open.empty();) {
        const Ref each = open.back();
        open.pop_back();
        if (holds(starts, each)) continue;
        if (!holds(harmless, each) && mayWrite(each, pointer)) return true;
        if (const Ref before = llvm.GetPreviousInstruction(each)) {
            open.push_back(before);
        } else if (const Ref block = llvm.GetInstructionParent(each); seenBlocks.insert(block).second) {
            for (const Ref branch : usersOf(block)) open.push_back(branch);
        }
    }
    return false;
}

// The loads from this pointer whose components the value keeps.
void findKeptLoads(Ref value, Ref pointer, std::vector<Ref>& loads) {
    if (is(Op::Load, value) && llvm.GetOperand(value, 0) == pointer) loads.push_back(value);
    if (is(Op::InsertElement, value)) findKeptLoads(llvm.GetOperand(value, 0), pointer, loads);
    if (!is(Op::Shuffle, value)) return;
    for (const Ref source : operandsOf(value)) {
        if (is(Op::Load, source)) findKeptLoads(source, pointer, loads);
    }
}

template <class Test>
StorePlaces placesOfStoresIf(const std::vector<Ref>& functions, const Test& test) {
    StorePlaces places;
    for (const Ref function : functions) {
        for (const Ref each : instructionsOf(function)) {
            const Ref location = is(Op::Store, each) && test(each) ? llvm.InstructionGetDebugLoc(each) : nullptr;
            if (location == nullptr || llvm.DILocationGetLine(location) == 0) continue;
            places.emplace(llvm.DILocationGetLine(location), llvm.DILocationGetColumn(location));
        }
    }
    return places;
}

}  // namespace

StorePlaces placesOfStores(const std::vector<Ref>& functions) {
    return placesOfStoresIf(functions, [](Ref) { return true; });
}

bool putsComponentsBackElsewhere(const std::vector<Ref>& functions, const StorePlaces& known) {
    const StorePlaces places = placesOfStoresIf(functions, [](Ref store) {
        Ref source = storedValue(store);
        if (is(Op::ExtractElement, source)) source = llvm.GetOperand(source, 0);
        return is(Op::Load, source) && mayOverlap(llvm.GetOperand(source, 0), destinationOf(store));
    });
    return !std::includes(known.begin(), known.end(), places.begin(), places.end());
}

bool joinVectorStores(Ref function) {
    bool changed = false;
    for (const SplitStore& split : splitStoresOf(function)) {
        if (!split.isComplete() || spaceOf(split.vector[0]) == kPrivateSpace) continue;
        join(split);
        changed = true;
    }
    return changed;
}

bool mayHaveLostComponents(Ref function) {
    // Putting back a vector of three leaves no store at all, so any function with such vectors in memory is suspect.
    for (const Ref each : instructionsOf(function)) {
        if (is(Op::ElementPointer, each) && holdsVectorOfThree(baseTypeOf(each))) return true;
    }
    const auto splits = splitStoresOf(function);
    return std::any_of(splits.begin(), splits.end(), [](const SplitStore& split) {
        if (split.coversThreeOfFour()) return true;
        if (split.whole != nullptr || split.byLane.size() == llvm.GetVectorSize(split.type)) return false;
        // The load came after all parts of its address.
        return mayBeWrittenBetween(split.vector, split.stores.front(), split.vector[0], split.stores);
    });
}

std::vector<Ref> disguiseStaleStores(Ref function) {
    std::vector<Ref> found;
    for (const Ref store : instructionsOf(function)) {
        if (!is(Op::Store, store) || is(Op::Load, storedValue(store))) continue;
        std::vector<Ref> loads;
        findKeptLoads(storedValue(store), destinationOf(store), loads);
        const auto isStale = [&](Ref load) {
            return mayBeWrittenBetween({load}, store, destinationOf(store), {store});
        };
        if (std::none_of(loads.begin(), loads.end(), isStale)) continue;
        llvm.SetOperand(store, 0, llvm.BuildFreeze(Builder(store), storedValue(store), ""));
        found.push_back(store);
    }
    return found;
}

void removeDisguise(Ref store) {
    const Ref disguise = storedValue(store);
    llvm.SetOperand(store, 0, llvm.GetOperand(disguise, 0));
    llvm.InstructionEraseFromParent(disguise);
}

}  // namespace gpuprof::simulator
