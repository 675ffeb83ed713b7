#include "rocprofiler/kernel_symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "common/names.h"
#include "rocprofiler/opencl_overlap.h"
#include "rocprofiler/sdk.h"

namespace gpuprof::rocprofiler {
namespace {

struct Symbols {
    // Libraries load far more kernels than the name table holds, so a name enters it at the first launch.
    struct Entry {
        std::string symbol;
        LoadedKernel kernel;
    };

    std::mutex mutex;
    std::unordered_map<abi::Id, Entry> entries;
};

}  // namespace

std::string kernelNameOf(std::string symbol) {
    if (endsWith(symbol, ".kd")) symbol.resize(symbol.size() - 3);
    // The demangler would also read a plain name such as "f" as a type.
    if (!startsWith(symbol, "_Z")) return symbol;
    const std::unique_ptr<char, void (*)(void*)> plain(
        __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return plain ? plain.get() : symbol;
}

void onCodeObject(const Event& event) {
    if (event.operation == abi::kLoadCodeObject) lookForOpenClRuntime();
    if (event.operation != abi::kRegisterKernel) return;
    const auto& symbol = event.as<abi::KernelSymbol>();
    auto& symbols = immortal<Symbols>();
    if (event.phase == abi::kExit) {
        // Launches in flight already have the name in their records.
        const std::lock_guard lock(symbols.mutex);
        symbols.entries.erase(symbol.kernel);
        return;
    }
    const std::string text = textOrEmpty(symbol.name);
    const LoadedKernel kernel{kNoName, symbol.vectorRegisters + symbol.accumulationRegisters,
                              startsWith(text, "__amd_rocclr_"), calledFromOpenCl()};
    const std::lock_guard lock(symbols.mutex);
    symbols.entries[symbol.kernel] = {text, kernel};
}

std::optional<LoadedKernel> findKernel(abi::Id kernel) {
    auto& symbols = immortal<Symbols>();
    const std::lock_guard lock(symbols.mutex);
    const auto found = symbols.entries.find(kernel);
    if (found == symbols.entries.end()) return std::nullopt;
    Symbols::Entry& entry = found->second;
    if (entry.kernel.name == kNoName) entry.kernel.name = intern(NameUse::Kernel, kernelNameOf(entry.symbol));
    return entry.kernel;
}

}  // namespace gpuprof::rocprofiler
