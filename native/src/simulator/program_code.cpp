#include "simulator/program_code.h"

#include <algorithm>

#include "simulator/kernel_error.h"
#include "simulator/oclgrind.h"
#include "simulator/simulator_limits.h"
#include "simulator/vector_stores.h"

namespace gpuprof::simulator {
namespace {

// An attribute travels with the program's binary, which an application may cache.
constexpr std::string_view kRefusalAttribute = "gpuprof-refusal";

// A program's or a kernel's handle, and an oclgrind::Program, each have a table of functions, and then the pointer that
// we need. The probe's known kernel shows whether that still holds.
Ref secondWordOf(Ref object) { return static_cast<const Ref*>(object)[1]; }

unsigned attributeKind(std::string_view name) { return llvm.GetEnumAttributeKindForName(name.data(), name.size()); }

void spareFromOptimiser(Ref function) {
    for (const char* contrary : {"minsize", "optsize", "alwaysinline"}) {
        llvm.RemoveEnumAttributeAtIndex(function, kOfFunction, attributeKind(contrary));
    }
    const Ref context = llvm.GetTypeContext(llvm.TypeOf(function));
    for (const char* needed : {"optnone", "noinline"}) {
        llvm.AddAttributeAtIndex(function, kOfFunction, llvm.CreateEnumAttribute(context, attributeKind(needed), 0));
    }
}

bool isSpoiledByOptimiser(Ref function) {
    const auto instructions = instructionsOf(function);
    return std::any_of(instructions.begin(), instructions.end(),
                       [](Ref each) { return isOptimisersDoing(limitExceededBy(each)); });
}

bool refersToProgramVariable(Ref user) {
    const auto operands = operandsOf(user);
    return std::any_of(operands.begin(), operands.end(), [](Ref each) {
        if (llvm.IsAConstantExpr(each) != nullptr) return refersToProgramVariable(each);
        return llvm.IsAGlobalVariable(each) != nullptr && llvm.GetPointerAddressSpace(llvm.TypeOf(each)) != kLocalSpace;
    });
}

// A real driver fails the build then.
bool callsAMissingFunction(Ref function) {
    const auto instructions = instructionsOf(function);
    return std::any_of(instructions.begin(), instructions.end(), [](Ref each) {
        const Builtin builtin = builtinCalledBy(each);
        return !builtin.name.empty() && builtin.parameters.empty() && !builtin.startsWith("llvm.") &&
               !builtin.startsWith("__") && builtin.name != "printf";
    });
}

}  // namespace

ProgramCode::ProgramCode(cl_program program) : program_(secondWordOf(program)), module_(secondWordOf(program_)) {}

std::vector<Ref> ProgramCode::functions() const {
    std::vector<Ref> found;
    for (Ref each = llvm.GetFirstFunction(module_); each != nullptr; each = llvm.GetNextFunction(each)) {
        if (hasBody(each)) found.push_back(each);
    }
    return found;
}

std::set<std::string> ProgramCode::functionsSpoiledByOptimiser() const {
    std::set<std::string> names;
    for (const Ref function : functions()) {
        if (isSpoiledByOptimiser(function)) names.emplace(symbolOf(function));
    }
    return names;
}

bool ProgramCode::optimise(const std::set<std::string>& spared) {
    for (const Ref function : functions()) {
        if (spared.count(std::string(symbolOf(function))) != 0) spareFromOptimiser(function);
    }
    const Ref options = llvm.CreatePassBuilderOptions();
    llvm.PassBuilderOptionsSetLoopVectorization(options, 0);
    llvm.RunPasses(module_, "default<Oz>", nullptr, options);
    llvm.DisposePassBuilderOptions(options);
    std::vector<Ref> kept;
    for (const Ref function : functions()) {
        for (const Ref store : disguiseStaleStores(function)) kept.push_back(store);
    }
    oclgrind().splitVectorStores(program_);
    std::for_each(kept.begin(), kept.end(), removeDisguise);
    initialiseVariables();
    return !kept.empty();
}

std::string ProgramCode::initialiseVariables() {
    return fatalReason(oclgrind().printedDuring([&] { oclgrind().allocateVariables(program_); }));
}

bool ProgramCode::usesVariables(const std::string& kernel) const {
    for (const Ref function : functionsReachedFrom(llvm.GetNamedFunction(module_, kernel.c_str()))) {
        const auto instructions = instructionsOf(function);
        if (std::any_of(instructions.begin(), instructions.end(), refersToProgramVariable)) return true;
    }
    return false;
}

bool ProgramCode::refuse(const std::string& kernel, const std::string& limit) {
    const Ref function = llvm.GetNamedFunction(module_, kernel.c_str());
    const auto reached = functionsReachedFrom(function);
    if (std::any_of(reached.begin(), reached.end(), callsAMissingFunction)) return false;
    for (const Ref instruction : instructionsOf(function)) {
        if (llvm.GetFirstUse(instruction) != nullptr) {
            llvm.ReplaceAllUsesWith(instruction, llvm.GetUndef(llvm.TypeOf(instruction)));
        }
        llvm.InstructionEraseFromParent(instruction);
    }
    for (const Ref block : blocksOf(function)) llvm.DeleteBasicBlock(block);
    const Ref context = llvm.GetModuleContext(module_);
    const Ref builder = llvm.CreateBuilderInContext(context);
    llvm.PositionBuilderAtEnd(builder, llvm.AppendBasicBlockInContext(context, function, ""));
    llvm.BuildRetVoid(builder);
    llvm.DisposeBuilder(builder);
    llvm.AddTargetDependentFunctionAttr(function, std::string(kRefusalAttribute).c_str(), limit.c_str());
    return true;
}

void ProgramCode::changed() { oclgrind().forgetKernels(program_); }

Ref codeOf(cl_kernel kernel) { return oclgrind().functionOf(secondWordOf(kernel)); }

std::optional<std::string> refusalOf(Ref kernel) {
    const Ref attribute =
        llvm.GetStringAttributeAtIndex(kernel, kOfFunction, kRefusalAttribute.data(), kRefusalAttribute.size());
    if (attribute == nullptr) return std::nullopt;
    unsigned length = 0;
    const char* limit = llvm.GetStringAttributeValue(attribute, &length);
    return std::string(limit, length);
}

}  // namespace gpuprof::simulator
