#include "simulator/kernel_code.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "simulator/post_dominators.h"

namespace gpuprof::simulator {
namespace {

// LLVMOpcode and LLVMTypeKind, whose values the C API keeps stable.
constexpr int kFAdd = 9, kFSub = 11, kFMul = 13, kFDiv = 16, kCall = 45;
constexpr int kFloat = 2, kDouble = 3, kPointer = 12, kVector = 13;

Ref calleeOf(Ref call) {
    const Oclgrind& llvm = oclgrind();
    Ref callee = llvm.calledValue(call);
    if (llvm.asConstantExpression(callee) != nullptr) callee = llvm.operand(callee, 0);  // a cast
    return llvm.asFunction(callee);
}

// _Z3madDv4_fS_S_ gives mad.
std::string_view plainName(Ref function) {
    size_t length = 0;
    const char* text = oclgrind().valueName(function, &length);
    const std::string_view name(text, length);
    if (name.substr(0, 2) != "_Z") return name;
    char* end = nullptr;
    const size_t size = std::strtoul(text + 2, &end, 10);
    return name.substr(static_cast<size_t>(end - text), size);
}

struct Shape {
    int elementKind;
    uint32_t elements;
};

Shape shapeOf(Ref value) {
    const Oclgrind& llvm = oclgrind();
    const Ref type = llvm.typeOf(value);
    if (llvm.typeKind(type) != kVector) return {llvm.typeKind(type), 1};
    return {llvm.typeKind(llvm.elementType(type)), llvm.vectorSize(type)};
}

uint32_t builtinFlops(Ref call, std::string_view name) {
    const uint32_t elements = shapeOf(call).elements;
    if (name == "fma" || name == "mad" || name.rfind("llvm.fmuladd", 0) == 0 || name.rfind("llvm.fma.", 0) == 0) {
        return 2 * elements;
    }
    if (name == "native_divide" || name == "half_divide") return elements;
    return name == "dot" ? 2 * shapeOf(oclgrind().operand(call, 0)).elements - 1 : 0;
}

bool hasConstantPointer(Ref instruction) {
    const Oclgrind& llvm = oclgrind();
    for (int i = 0; i < llvm.operandCount(instruction); i++) {
        const Ref type = llvm.typeOf(llvm.operand(instruction, i));
        if (llvm.typeKind(type) == kPointer && llvm.pointerSpace(type) == kConstantSpace) return true;
    }
    return false;
}

std::string_view debugText(const char* (*read)(Ref, unsigned*), Ref instruction) {
    unsigned length = 0;
    const char* text = read(instruction, &length);
    return text != nullptr ? std::string_view(text, length) : std::string_view();
}

class Classifier {
public:
    explicit Classifier(SourceFiles& files) : files_(files) {}

    Sites run(Ref kernel) {
        functions_.push_back(kernel);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows as calls are found
        for (size_t i = 0; i < functions_.size(); i++) addFunction(functions_[i]);
        return std::move(sites_);
    }

private:
    void addFunction(Ref function) {
        const Oclgrind& llvm = oclgrind();
        std::vector<Ref> blocks;
        std::unordered_map<Ref, uint32_t> numbers;
        for (Ref block = llvm.firstBlock(function); block != nullptr; block = llvm.nextBlock(block)) {
            numbers[block] = static_cast<uint32_t>(blocks.size());
            blocks.push_back(block);
        }
        const auto exit = static_cast<uint32_t>(blocks.size());
        std::vector<std::vector<uint32_t>> successors(exit + 1);
        for (uint32_t i = 0; i < exit; i++) {
            const Ref last = llvm.terminator(blocks[i]);
            for (unsigned s = 0; s < llvm.successorCount(last); s++) {
                successors[i].push_back(numbers[llvm.successor(last, s)]);
            }
            if (successors[i].empty()) successors[i].push_back(exit);
        }
        const auto meetings = postDominators(successors);
        for (uint32_t i = 0; i < exit; i++) {
            for (Ref each = llvm.firstInstruction(blocks[i]); each != nullptr; each = llvm.nextInstruction(each)) {
                addInstruction(each);
            }
            sites_[llvm.firstInstruction(blocks[i])].entersBlock = firstBlock_ + i;
            Site& last = sites_[llvm.terminator(blocks[i])];
            if (successors[i].size() > 1) last.reconvergesAt = firstBlock_ + meetings[i];
            if (successors[i][0] == exit) last.exitsTo = firstBlock_ + exit;
        }
        firstBlock_ += exit + 1;
    }

    void addInstruction(Ref instruction) {
        const Oclgrind& llvm = oclgrind();
        Site site;
        site.id = static_cast<uint32_t>(sites_.size());
        const std::string_view file = debugText(llvm.fileName, instruction);
        files_.add(debugText(llvm.folderName, instruction), file);
        site.place = files_.find({std::string(file), llvm.line(instruction)});
        site.readsConstants = hasConstantPointer(instruction);
        const int opcode = llvm.opcode(instruction);
        const Shape shape = shapeOf(instruction);
        uint32_t flops = 0;
        if (opcode == kFAdd || opcode == kFSub || opcode == kFMul || opcode == kFDiv) {
            flops = shape.elements;
        } else if (const Ref callee = opcode == kCall ? calleeOf(instruction) : nullptr) {
            if (llvm.firstBlock(callee) == nullptr) {
                flops = builtinFlops(instruction, plainName(callee));
            } else if (std::find(functions_.begin(), functions_.end(), callee) == functions_.end()) {
                functions_.push_back(callee);
            }
        }
        if (shape.elementKind == kFloat) site.fp32 = flops;
        if (shape.elementKind == kDouble) site.fp64 = flops;
        sites_[instruction] = site;
    }

    SourceFiles& files_;
    Sites sites_;
    std::vector<Ref> functions_;
    uint32_t firstBlock_ = 0;
};

}  // namespace

Sites classify(Ref kernelFunction, SourceFiles& files) { return Classifier(files).run(kernelFunction); }

}  // namespace gpuprof::simulator
