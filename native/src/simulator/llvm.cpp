#include "simulator/llvm.h"

#include <algorithm>
#include <cstdlib>

namespace gpuprof::simulator {

void Llvm::bind(Library& library) {
#define GPUPROF_BIND(name, ...) library.bind(name, "LLVM" #name);
#define GPUPROF_FIND(name, ...) (name) = reinterpret_cast<decltype(name)>(library.find("LLVM" #name));
    GPUPROF_LLVM_FUNCTIONS(GPUPROF_BIND)
    GPUPROF_NEWER_LLVM_FUNCTIONS(GPUPROF_FIND)
#undef GPUPROF_BIND
#undef GPUPROF_FIND
}

Shape shapeOf(Ref value) {
    const Ref type = llvm.TypeOf(value);
    const bool isVector = llvm.GetTypeKind(type) == TypeKind::Vector;
    const Ref element = isVector ? llvm.GetElementType(type) : type;
    Shape shape{llvm.GetTypeKind(element), 0, isVector ? llvm.GetVectorSize(type) : 1, isVector};
    if (shape.kind == TypeKind::Integer) shape.bits = llvm.GetIntTypeWidth(element);
    if (shape.kind == TypeKind::Half) shape.bits = 16;
    if (shape.kind == TypeKind::Float) shape.bits = 32;
    if (shape.kind == TypeKind::Double) shape.bits = 64;
    return shape;
}

bool is(Op op, Ref value) { return llvm.IsAInstruction(value) != nullptr && llvm.GetInstructionOpcode(value) == op; }

std::vector<Ref> operandsOf(Ref value) {
    std::vector<Ref> operands(llvm.GetNumOperands(value));
    for (unsigned i = 0; i < operands.size(); i++) operands[i] = llvm.GetOperand(value, i);
    return operands;
}

std::vector<Ref> usersOf(Ref value) {
    std::vector<Ref> users;
    for (Ref use = llvm.GetFirstUse(value); use != nullptr; use = llvm.GetNextUse(use)) {
        users.push_back(llvm.GetUser(use));
    }
    return users;
}

std::vector<Ref> blocksOf(Ref function) {
    std::vector<Ref> blocks;
    for (Ref each = llvm.GetFirstBasicBlock(function); each != nullptr; each = llvm.GetNextBasicBlock(each)) {
        blocks.push_back(each);
    }
    return blocks;
}

std::vector<Ref> instructionsOf(Ref function) {
    std::vector<Ref> instructions;
    for (const Ref block : blocksOf(function)) {
        for (Ref each = llvm.GetFirstInstruction(block); each != nullptr; each = llvm.GetNextInstruction(each)) {
            instructions.push_back(each);
        }
    }
    return instructions;
}

std::vector<Ref> functionsReachedFrom(Ref kernel) {
    std::vector<Ref> functions{kernel};
    for (size_t i = 0; i < functions.size(); i++) {
        for (const Ref instruction : instructionsOf(functions[i])) {
            const Ref callee = calleeOf(instruction);
            if (callee == nullptr || !hasBody(callee)) continue;
            if (std::find(functions.begin(), functions.end(), callee) == functions.end()) functions.push_back(callee);
        }
    }
    return functions;
}

Ref calleeOf(Ref instruction) {
    if (!is(Op::Call, instruction)) return nullptr;
    Ref callee = llvm.GetCalledValue(instruction);
    if (llvm.IsAConstantExpr(callee) != nullptr) callee = llvm.GetOperand(callee, 0);  // a cast
    return llvm.IsAFunction(callee);
}

std::string_view symbolOf(Ref function) {
    size_t length = 0;
    const char* text = llvm.GetValueName2(function, &length);
    return {text, length};
}

Builtin builtinCalledBy(Ref instruction) {
    const Ref callee = calleeOf(instruction);
    if (callee == nullptr || hasBody(callee)) return {};
    const std::string_view symbol = symbolOf(callee);
    if (symbol.substr(0, 2) != "_Z") return {symbol, ""};
    char* end = nullptr;
    const size_t length = std::strtoul(&symbol[2], &end, 10);
    const std::string_view rest = symbol.substr(static_cast<size_t>(end - symbol.data()));
    return {rest.substr(0, length), rest.substr(std::min(length, rest.size()))};
}

Builder::Builder(Ref instruction)
    : context_(llvm.GetTypeContext(llvm.TypeOf(instruction))), builder_(llvm.CreateBuilderInContext(context_)) {
    llvm.PositionBuilderBefore(builder_, instruction);
    llvm.SetCurrentDebugLocation2(builder_, llvm.InstructionGetDebugLoc(instruction));
}

Ref Builder::shuffle(Ref first, Ref second, const std::vector<int>& lanes) const {
    std::vector<Ref> mask(lanes.size());
    for (size_t i = 0; i < lanes.size(); i++) mask[i] = number(lanes[i]);
    return llvm.BuildShuffleVector(builder_, first, second, llvm.ConstVector(mask.data(), mask.size()), "");
}

}  // namespace gpuprof::simulator
