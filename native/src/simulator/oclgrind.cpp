#include "simulator/oclgrind.h"

namespace gpuprof::simulator {

// Looking up through Oclgrind's own handle finds its LLVM, even if another driver has loaded a second one.
std::string Oclgrind::bind(Library library) {
    library.bind(registerPlugin, "_ZN8oclgrind7Context14registerPluginEPNS_6PluginE");
    library.bind(kernelOf, "_ZNK8oclgrind16KernelInvocation9getKernelEv");
    library.bind(groupCounts, "_ZNK8oclgrind16KernelInvocation12getNumGroupsEv");
    library.bind(functionOf, "_ZNK8oclgrind6Kernel11getFunctionEv");
    library.bind(programOf, "_ZNK8oclgrind6Kernel10getProgramEv");
    library.bind(sourceOf, "_ZNK8oclgrind7Program9getSourceB5cxx11Ev");
    library.bind(groupSize, "_ZNK8oclgrind9WorkGroup12getGroupSizeEv");
    library.bind(localId, "_ZNK8oclgrind8WorkItem10getLocalIDEv");
    library.bind(addressSpace, "_ZNK8oclgrind6Memory15getAddressSpaceEv");
    library.bind(useShadowPool, "_ZN8oclgrind13ShadowContext16createMemoryPoolEv");
    library.bind(standardError, "_ZSt4cerr");

    library.bind(firstBlock, "LLVMGetFirstBasicBlock");
    library.bind(nextBlock, "LLVMGetNextBasicBlock");
    library.bind(firstInstruction, "LLVMGetFirstInstruction");
    library.bind(nextInstruction, "LLVMGetNextInstruction");
    library.bind(terminator, "LLVMGetBasicBlockTerminator");
    library.bind(successorCount, "LLVMGetNumSuccessors");
    library.bind(successor, "LLVMGetSuccessor");
    library.bind(opcode, "LLVMGetInstructionOpcode");
    library.bind(line, "LLVMGetDebugLocLine");
    library.bind(fileName, "LLVMGetDebugLocFilename");
    library.bind(folderName, "LLVMGetDebugLocDirectory");
    library.bind(operandCount, "LLVMGetNumOperands");
    library.bind(operand, "LLVMGetOperand");
    library.bind(calledValue, "LLVMGetCalledValue");
    library.bind(asFunction, "LLVMIsAFunction");
    library.bind(asConstantExpression, "LLVMIsAConstantExpr");
    library.bind(valueName, "LLVMGetValueName2");
    library.bind(typeOf, "LLVMTypeOf");
    library.bind(typeKind, "LLVMGetTypeKind");
    library.bind(elementType, "LLVMGetElementType");
    library.bind(vectorSize, "LLVMGetVectorSize");
    library.bind(pointerSpace, "LLVMGetPointerAddressSpace");
    return library.missing();
}

Oclgrind& oclgrind() {
    static Oclgrind api{};
    return api;
}

}  // namespace gpuprof::simulator
