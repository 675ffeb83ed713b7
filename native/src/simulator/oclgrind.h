// The parts of Oclgrind that the plugin uses. They are looked up at run time, so one
// binary serves any Oclgrind built with the Itanium C++ ABI, libstdc++ and a shared LLVM.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>

#include "common/library.h"
#include "simulator/llvm.h"
#include "simulator/value.h"

namespace gpuprof::simulator {

struct Size3 {
    size_t x, y, z;
};

// Mirrors oclgrind::Plugin: the order of the virtual methods is the interface. Oclgrind calls by
// position, so the overloads can have names of their own here.
class PluginInterface {
public:
    virtual ~PluginInterface() = default;
    virtual void hostMemoryLoad(Ref /*memory*/, size_t /*address*/, size_t /*size*/) {}
    virtual void hostMemoryStore(Ref /*memory*/, size_t /*address*/, size_t /*size*/, Ref /*data*/) {}
    virtual void instructionExecuted(Ref item, Ref instruction, const Value& result) = 0;
    virtual void kernelBegin(Ref invocation) = 0;
    virtual void kernelEnd(Ref /*invocation*/) {}
    virtual void log(int type, const char* message) = 0;
    virtual void memoryAllocated(Ref /*memory*/, size_t /*address*/, size_t /*size*/, uint64_t /*flags*/,
                                 Ref /*data*/) {}
    virtual void atomicLoad(Ref memory, Ref item, int operation, size_t address, size_t size) = 0;
    virtual void atomicStore(Ref /*memory*/, Ref /*item*/, int /*operation*/, size_t /*address*/, size_t /*size*/) {}
    virtual void memoryDeallocated(Ref /*memory*/, size_t /*address*/) {}
    virtual void itemLoad(Ref memory, Ref item, size_t address, size_t size) = 0;
    virtual void groupLoad(Ref memory, Ref group, size_t address, size_t size) = 0;
    virtual void memoryMap(Ref /*memory*/, size_t /*address*/, size_t /*offset*/, size_t /*size*/, uint64_t /*flags*/) {
    }
    virtual void itemStore(Ref memory, Ref item, size_t address, size_t size, Ref data) = 0;
    virtual void groupStore(Ref memory, Ref group, size_t address, size_t size, Ref data) = 0;
    virtual void memoryUnmap(Ref /*memory*/, size_t /*address*/, Ref /*pointer*/) {}
    virtual void groupBarrier(Ref group, uint32_t flags) = 0;
    virtual void groupBegin(Ref group) = 0;
    virtual void groupComplete(Ref group) = 0;
    virtual void itemBegin(Ref /*item*/) {}
    virtual void itemComplete(Ref /*item*/) {}
    // Saying no makes Oclgrind use one worker, without which kernels that use atomics count differently each run.
    virtual bool isThreadSafe() const { return false; }
};

struct Oclgrind {
    // Returns the symbols that are missing, or an empty text.
    std::string bind(Library library);

    void (*registerPlugin)(Ref context, PluginInterface*);
    Ref (*kernelOf)(Ref invocation);
    Size3 (*groupCounts)(Ref invocation);
    Ref (*functionOf)(Ref kernel);
    Ref (*programOf)(Ref kernel);
    const std::string& (*sourceOf)(Ref program);
    Size3 (*groupSize)(Ref group);
    Size3 (*localId)(Ref item);
    unsigned (*addressSpace)(Ref memory);
    void (*useShadowPool)(Ref unused);
    std::ostream* standardError;  // of Oclgrind's C++ runtime, which is not ours

    Value (*valueOf)(Ref item, Ref operand);
    Ref (*previousBlock)(Ref item);
    // The last steps of a build.
    void (*splitVectorStores)(Ref program);
    void (*allocateVariables)(Ref program);
    void (*forgetKernels)(Ref program);

    // Some errors go only to its standard error, which this keeps them from.
    std::string printedDuring(const std::function<void()>& work) const;
    Ref functionRunBy(Ref invocation) const { return functionOf(kernelOf(invocation)); }
};

// Bound when Oclgrind first loads the plugin.
Oclgrind& oclgrind();

}  // namespace gpuprof::simulator
