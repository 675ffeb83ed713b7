#include "simulator/simulator_limits.h"

#include <algorithm>
#include <initializer_list>

namespace gpuprof::simulator {
namespace {

constexpr const char* kHalfLimit = "half arithmetic, which the simulator lacks";
constexpr const char* kVersionLimit = "the simulator has OpenCL 1.2";
constexpr const char* kCheckLimit = "a built-in function that the check for uninitialised values cannot follow";
constexpr const char* kByOptimiser = "made by the optimiser";

bool mentions(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(),
                       [&](auto word) { return text.find(word) != std::string_view::npos; });
}

bool mentionsLaterFunction(std::string_view text) {
    return mentions(text, {"work_group_reduce",
                           "work_group_scan",
                           "work_group_broadcast",
                           "work_group_all",
                           "work_group_any",
                           "work_group_barrier",
                           "sub_group",
                           "atomic_fetch",
                           "atomic_load",
                           "atomic_store",
                           "atomic_init",
                           "atomic_exchange",
                           "atomic_compare_exchange",
                           "atomic_flag",
                           "atomic_work_item_fence",
                           "atomic_int",
                           "atomic_uint",
                           "memory_order",
                           "to_global",
                           "to_local",
                           "to_private",
                           "enqueue_kernel",
                           "get_default_queue",
                           "_pipe",
                           "_linear_id",
                           "get_enqueued_local_size"});
}

std::string needsLaterVersion(const std::string& feature) {
    return feature + ", which needs OpenCL 2.0 or an extension; " + kVersionLimit;
}

std::string unusual(const std::string& what) { return what + ", " + kByOptimiser; }

// These copy bytes, whatever their type.
bool onlyMoves(Op op) {
    return op == Op::Load || op == Op::Store || op == Op::BitCast || op == Op::Phi || op == Op::Select ||
           op == Op::Ret || op == Op::Freeze || (op >= Op::ExtractElement && op <= Op::InsertValue);
}

bool isKnown(Op op) {
    return (op >= Op::Ret && op <= Op::Switch) || (op >= Op::Unreachable && op <= Op::Select) || op == Op::FNeg ||
           onlyMoves(op);
}

std::string limitOfInteger(const Shape& shape, Op op, bool isMoved) {
    const unsigned bytes = (shape.bits + 7) / 8;
    const bool fitsAWord = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
    // Memory holds such a vector packed, and an index has a sign.
    const bool isMisread =
        shape.hasOddWidth() && (op == Op::ElementPointer || (shape.isVector && (op == Op::Load || op == Op::Store)));
    if (isMisread || (!fitsAWord && (!isMoved || shape.isVector))) {
        return unusual("an integer of " + std::to_string(shape.bits) + " bits");
    }
    return "";
}

std::string limitOfType(Ref value, Op op, bool isMoved) {
    const Shape shape = shapeOf(value);
    switch (shape.kind) {
        case TypeKind::Integer:
            return limitOfInteger(shape, op, isMoved);
        case TypeKind::Half:
            return isMoved && (llvm.IsConstant(value) == 0 || llvm.IsUndef(value) != 0) ? "" : kHalfLimit;
        case TypeKind::Pointer:
            return shape.isVector ? unusual("a vector of pointers") : "";
        case TypeKind::Void:
        case TypeKind::Float:
        case TypeKind::Double:
        case TypeKind::Label:
        case TypeKind::Struct:
        case TypeKind::Array:
        case TypeKind::Metadata:
        case TypeKind::TargetExtension:
            return "";
        default:
            return unusual("a value of an unknown type");
    }
}

// Oclgrind works these out without telling plugins, so they cannot be repaired.
bool isOddConstantExpression(Ref value) {
    if (llvm.IsAConstantExpr(value) == nullptr) return false;
    const Op op = llvm.GetConstOpcode(value);
    const auto operands = operandsOf(value);
    if (shapeOf(value).hasOddWidth() && op != Op::ICmp) return true;
    return std::any_of(operands.begin(), operands.end(), [&](Ref each) {
        return (shapeOf(each).hasOddWidth() && op != Op::ZExt && op != Op::Select) || isOddConstantExpression(each);
    });
}

// For a[i].y & 3, LLVM 14 takes the vector for one of 2-bit lanes, and loads a lane from where it would be if each had
// a byte. Only a flag that has a variable to itself is sure to be loaded from the right place.
bool loadsPartOfAByte(Ref instruction) {
    if (!is(Op::Load, instruction)) return false;
    const Shape shape = shapeOf(instruction);
    const Ref from = llvm.GetOperand(instruction, 0);
    return shape.hasOddWidth() && shape.bits < 8 && !is(Op::Alloca, from) && llvm.IsAGlobalVariable(from) == nullptr;
}

}  // namespace

std::string limitExceededBy(Ref instruction) {
    const Op op = llvm.GetInstructionOpcode(instruction);
    if (op == Op::AddressSpaceCast) return needsLaterVersion("the generic address space");
    if (!isKnown(op)) return unusual("an unknown instruction");
    if (loadsPartOfAByte(instruction)) return unusual("a load of part of a byte");
    if (op == Op::Alloca) {
        const Ref count = llvm.GetOperand(instruction, 0);
        if (llvm.IsAConstantInt(count) == nullptr || llvm.ConstIntGetZExtValue(count) != 1) {
            return unusual("private memory of a variable size");
        }
    }
    std::vector<Ref> values = operandsOf(instruction);
    values.push_back(instruction);
    const bool packs = op == Op::BitCast && std::any_of(values.begin(), values.end(), [](Ref each) {
                           return shapeOf(each).isVector && shapeOf(each).hasOddWidth();
                       });
    const Ref callee = calleeOf(instruction);
    const bool isMoved = (onlyMoves(op) && !packs) || (callee != nullptr && hasBody(callee));
    for (const Ref value : values) {
        if (isOddConstantExpression(value)) return unusual("a constant expression of an odd width");
        if (std::string limit = limitOfType(value, op, isMoved); !limit.empty()) return limit;
    }
    return "";
}

std::string limitBehind(std::string_view oclgrindsReason) {
    std::string reason(oclgrindsReason);
    const std::string last = reason.substr(reason.rfind(' ') + 1);
    if (mentions(reason, {"float size: 2 ", "argument type: D"}) || reason == "Unsupported constant type: 0") {
        return kHalfLimit;
    }
    if (mentions(reason, {"addrspacecast", "address space: 4"})) return needsLaterVersion("the generic address space");
    if (mentions(reason, {"Work item needed", "work group needed", "Unsupported intrinsic"})) return kCheckLimit;
    if (mentions(reason, {"int size"})) return unusual("an integer of an odd width");
    if (!mentions(reason, {"Undefined external function"})) return reason;
    if (mentionsLaterFunction(last) || last == "ctz") return needsLaterVersion(last);
    if (last.rfind("llvm.", 0) != 0) return reason;
    return mentions(last, {"f16"}) ? kHalfLimit : unusual(last);
}

std::string limitBehindBuild(std::string_view log, std::string_view options) {
    if (mentions(log, {"cl_khr_fp16", "'half", "'__private half"})) return kHalfLimit;
    if (mentionsLaterFunction(log) || mentions(options, {"-cl-std=CL2", "-cl-std=CL3", "-cl-std=CLC++"}) ||
        mentions(log, {"OpenCL C version 1.2 does not support", "must reside in constant address space"})) {
        return std::string("a feature of OpenCL 2.0 or of an extension; ") + kVersionLimit;
    }
    return "";
}

bool isOptimisersDoing(std::string_view limit) { return mentions(limit, {kByOptimiser}); }

std::string remedyFor(std::string_view limit) {
    if (limit == kHalfLimit) return "Compute in float, with vload_half and vstore_half, or test it on hardware.";
    if (limit == kCheckLimit) return "Run this test with gpuprof.checks=standard.";
    return isOptimisersDoing(limit) ? "Build it from source with -cl-opt-disable, or test it on hardware."
                                    : "Avoid the feature, or test it on hardware.";
}

}  // namespace gpuprof::simulator
