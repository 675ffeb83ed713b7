#include "simulator/oclgrind.h"

#include <ostream>
#include <sstream>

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
    library.bind(valueOf, "_ZNK8oclgrind8WorkItem10getOperandEPKN4llvm5ValueE");
    library.bind(previousBlock, "_ZNK8oclgrind8WorkItem16getPreviousBlockEv");
    library.bind(splitVectorStores, "_ZN8oclgrind7Program17removeLValueLoadsEv");
    library.bind(allocateVariables, "_ZN8oclgrind7Program24allocateProgramScopeVarsEv");
    library.bind(forgetKernels, "_ZN8oclgrind7Program21clearInterpreterCacheEv");
    llvm.bind(library);
    return library.missing();
}

std::string Oclgrind::printedDuring(const std::function<void()>& work) const {
    std::stringbuf printed;
    std::streambuf* original = standardError != nullptr ? standardError->rdbuf(&printed) : nullptr;
    work();
    if (standardError != nullptr) standardError->rdbuf(original);
    return printed.str();
}

Oclgrind& oclgrind() {
    static Oclgrind api{};
    return api;
}

}  // namespace gpuprof::simulator
