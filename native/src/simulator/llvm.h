// The parts of LLVM's C API that the simulator uses, and the few ways of reading a kernel's code that several files
// need. The functions are looked up through Oclgrind, so they are those of its own LLVM.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "common/library.h"

namespace gpuprof::simulator {

// Pointers to Oclgrind's and LLVM's objects.
using Ref = const void*;

// LLVMOpcode, whose values the C API keeps stable.
// clang-format off
enum class Op : int {  // NOLINT(performance-enum-size): the C API's type
    Ret = 1, Br, Switch, Unreachable = 7, Add, FAdd, Sub, FSub, Mul, FMul, UDiv, SDiv, FDiv, URem, SRem, FRem,
    Shl, LShr, AShr, And, Or, Xor, Alloca, Load, Store, ElementPointer, Trunc, ZExt, SExt, FPToUI, FPToSI, UIToFP,
    SIToFP, FPTrunc, FPExt, PtrToInt, IntToPtr, BitCast, ICmp, FCmp, Phi, Call, Select, ExtractElement = 50,
    InsertElement, Shuffle, ExtractValue, InsertValue, AddressSpaceCast = 60, FNeg = 66, Freeze = 68,
};

// LLVMTypeKind.
enum class TypeKind : int {  // NOLINT(performance-enum-size): the C API's type
    Void, Half, Float, Double, Label = 7, Integer, Function, Struct, Array, Pointer, Vector, Metadata,
    TargetExtension = 20,
};
// clang-format on

// LLVMIntPredicate, from its first signed one on.
enum class Comparison : int { Greater = 38, GreaterOrEqual, Less, LessOrEqual };  // NOLINT(performance-enum-size)

constexpr unsigned kPrivateSpace = 0;
constexpr unsigned kGlobalSpace = 1;
constexpr unsigned kConstantSpace = 2;
constexpr unsigned kLocalSpace = 3;

// The index of a function's own attributes.
constexpr unsigned kOfFunction = ~0U;

// Each has the C API's name after "LLVM", its result and its parameters. An int result is a truth value.
#define GPUPROF_LLVM_FUNCTIONS(X)                                           \
    X(GetFirstFunction, Ref, Ref)                                           \
    X(GetNextFunction, Ref, Ref)                                            \
    X(GetNamedFunction, Ref, Ref, const char*)                              \
    X(GetFunctionCallConv, unsigned, Ref)                                   \
    X(GetParamParent, Ref, Ref)                                             \
    X(GetModuleContext, Ref, Ref)                                           \
    X(GetFirstBasicBlock, Ref, Ref)                                         \
    X(GetNextBasicBlock, Ref, Ref)                                          \
    X(GetFirstInstruction, Ref, Ref)                                        \
    X(GetNextInstruction, Ref, Ref)                                         \
    X(GetPreviousInstruction, Ref, Ref)                                     \
    X(GetInstructionParent, Ref, Ref)                                       \
    X(GetBasicBlockTerminator, Ref, Ref)                                    \
    X(GetNumSuccessors, unsigned, Ref)                                      \
    X(GetSuccessor, Ref, Ref, unsigned)                                     \
    X(GetIncomingBlock, Ref, Ref, unsigned)                                 \
    X(GetInstructionOpcode, Op, Ref)                                        \
    X(GetConstOpcode, Op, Ref)                                              \
    X(GetICmpPredicate, Comparison, Ref)                                    \
    X(GetMaskValue, int, Ref, unsigned)                                     \
    X(GetNumOperands, int, Ref)                                             \
    X(GetOperand, Ref, Ref, unsigned)                                       \
    X(GetCalledValue, Ref, Ref)                                             \
    X(GetFirstUse, Ref, Ref)                                                \
    X(GetNextUse, Ref, Ref)                                                 \
    X(GetUser, Ref, Ref)                                                    \
    X(GetValueName2, const char*, Ref, size_t*)                             \
    X(GetAlignment, unsigned, Ref)                                          \
    X(GetVolatile, int, Ref)                                                \
    X(IsInBounds, int, Ref)                                                 \
    X(IsConstant, int, Ref)                                                 \
    X(IsUndef, int, Ref)                                                    \
    X(IsAFunction, Ref, Ref)                                                \
    X(IsAInstruction, Ref, Ref)                                             \
    X(IsAArgument, Ref, Ref)                                                \
    X(IsAGlobalVariable, Ref, Ref)                                          \
    X(IsAConstantExpr, Ref, Ref)                                            \
    X(IsAConstantInt, Ref, Ref)                                             \
    X(ConstIntGetZExtValue, unsigned long long, Ref)                        \
    X(TypeOf, Ref, Ref)                                                     \
    X(GetTypeKind, TypeKind, Ref)                                           \
    X(GetTypeContext, Ref, Ref)                                             \
    X(GetElementType, Ref, Ref)                                             \
    X(CountStructElementTypes, unsigned, Ref)                               \
    X(StructGetTypeAtIndex, Ref, Ref, unsigned)                             \
    X(GetVectorSize, unsigned, Ref)                                         \
    X(GetIntTypeWidth, unsigned, Ref)                                       \
    X(GetPointerAddressSpace, unsigned, Ref)                                \
    X(InstructionGetDebugLoc, Ref, Ref)                                     \
    X(DILocationGetLine, unsigned, Ref)                                     \
    X(DILocationGetColumn, unsigned, Ref)                                   \
    X(DILocationGetScope, Ref, Ref)                                         \
    X(DILocationGetInlinedAt, Ref, Ref)                                     \
    X(DIScopeGetFile, Ref, Ref)                                             \
    X(DIFileGetFilename, const char*, Ref, unsigned*)                       \
    X(DIFileGetDirectory, const char*, Ref, unsigned*)                      \
    X(GetStringAttributeAtIndex, Ref, Ref, unsigned, const char*, unsigned) \
    X(GetStringAttributeValue, const char*, Ref, unsigned*)                 \
    /* The rest change code. */                                             \
    X(Int1TypeInContext, Ref, Ref)                                          \
    X(Int32TypeInContext, Ref, Ref)                                         \
    X(VectorType, Ref, Ref, unsigned)                                       \
    X(PointerType, Ref, Ref, unsigned)                                      \
    X(ConstInt, Ref, Ref, unsigned long long, int)                          \
    X(ConstVector, Ref, const Ref*, unsigned)                               \
    X(GetUndef, Ref, Ref)                                                   \
    X(CreateBuilderInContext, Ref, Ref)                                     \
    X(DisposeBuilder, void, Ref)                                            \
    X(PositionBuilderBefore, void, Ref, Ref)                                \
    X(PositionBuilderAtEnd, void, Ref, Ref)                                 \
    X(SetCurrentDebugLocation2, void, Ref, Ref)                             \
    X(BuildInsertElement, Ref, Ref, Ref, Ref, Ref, const char*)             \
    X(BuildExtractElement, Ref, Ref, Ref, Ref, const char*)                 \
    X(BuildShuffleVector, Ref, Ref, Ref, Ref, Ref, const char*)             \
    X(BuildBitCast, Ref, Ref, Ref, Ref, const char*)                        \
    X(BuildSelect, Ref, Ref, Ref, Ref, Ref, const char*)                    \
    X(BuildFreeze, Ref, Ref, Ref, const char*)                              \
    X(BuildStore, Ref, Ref, Ref, Ref)                                       \
    X(BuildRetVoid, Ref, Ref)                                               \
    X(SetOperand, void, Ref, unsigned, Ref)                                 \
    X(SetAlignment, void, Ref, unsigned)                                    \
    X(SetVolatile, void, Ref, int)                                          \
    X(ReplaceAllUsesWith, void, Ref, Ref)                                   \
    X(InstructionEraseFromParent, void, Ref)                                \
    X(AppendBasicBlockInContext, Ref, Ref, Ref, const char*)                \
    X(DeleteBasicBlock, void, Ref)                                          \
    X(AddTargetDependentFunctionAttr, void, Ref, const char*, const char*)  \
    X(GetEnumAttributeKindForName, unsigned, const char*, size_t)           \
    X(CreateEnumAttribute, Ref, Ref, unsigned, uint64_t)                    \
    X(AddAttributeAtIndex, void, Ref, unsigned, Ref)                        \
    X(RemoveEnumAttributeAtIndex, void, Ref, unsigned, unsigned)

// LLVM 14 has them all. With an older one some are null.
#define GPUPROF_NEWER_LLVM_FUNCTIONS(X)                       \
    X(GetGEPSourceElementType, Ref, Ref)                      \
    X(CreatePassBuilderOptions, Ref, void)                    \
    X(PassBuilderOptionsSetLoopVectorization, void, Ref, int) \
    X(DisposePassBuilderOptions, void, Ref)                   \
    X(RunPasses, Ref, Ref, const char*, Ref, Ref)

struct Llvm {
    void bind(Library& library);

#define GPUPROF_DECLARE(name, Result, ...) Result (*name)(__VA_ARGS__);
    GPUPROF_LLVM_FUNCTIONS(GPUPROF_DECLARE)
    GPUPROF_NEWER_LLVM_FUNCTIONS(GPUPROF_DECLARE)
#undef GPUPROF_DECLARE
};

// Bound when Oclgrind first loads the plugin.
inline Llvm llvm{};

// A value's type. Of a vector, `kind` and `bits` describe an element.
struct Shape {
    TypeKind kind;
    unsigned bits;  // 0 unless it is a number
    unsigned lanes;
    bool isVector;

    // The optimiser makes such integers, and one-bit truth values are among them.
    bool hasOddWidth() const {
        return kind == TypeKind::Integer && bits != 8 && bits != 16 && bits != 32 && bits != 64;
    }
};

Shape shapeOf(Ref value);

// Whether the value is such an instruction.
bool is(Op op, Ref value);
std::vector<Ref> operandsOf(Ref value);
std::vector<Ref> usersOf(Ref value);
std::vector<Ref> blocksOf(Ref function);
std::vector<Ref> instructionsOf(Ref function);
// The kernel, and then every function with a body that it may call.
std::vector<Ref> functionsReachedFrom(Ref kernel);

// Null unless the instruction is a call.
Ref calleeOf(Ref instruction);
inline bool hasBody(Ref function) { return llvm.GetFirstBasicBlock(function) != nullptr; }
std::string_view symbolOf(Ref function);

// A function that the interpreter provides: _Z3madDv4_fS_S_ has the name mad and the parameters Dv4_fS_S_.
struct Builtin {
    std::string_view name;  // empty if the instruction calls none
    std::string_view parameters;

    bool startsWith(std::string_view prefix) const { return name.substr(0, prefix.size()) == prefix; }
};

Builtin builtinCalledBy(Ref instruction);

// Adds instructions that have the source line of a given one.
class Builder {
public:
    // They go before it.
    explicit Builder(Ref instruction);
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder() { llvm.DisposeBuilder(builder_); }

    operator Ref() const { return builder_; }  // NOLINT(google-explicit-constructor): it stands for the C API's handle
    Ref number(unsigned value) const { return llvm.ConstInt(llvm.Int32TypeInContext(context_), value, 0); }
    // A vector of the given lanes, which are numbered through both sources.
    Ref shuffle(Ref first, Ref second, const std::vector<int>& lanes) const;

private:
    Ref context_;
    Ref builder_;
};

}  // namespace gpuprof::simulator
