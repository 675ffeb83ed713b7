#include "common/kernel_names.h"

#include <cxxabi.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "common/names.h"
#include "common/support.h"

namespace gpuprof {
namespace {

// By text, since a vendor may reuse a name's address once its module is unloaded.
struct Demangled {
    std::mutex mutex;
    std::unordered_map<NameId, NameId> bySymbol;
};

}  // namespace

NameId kernelName(const char* symbol, const char* nameless) {
    if (symbol == nullptr || *symbol == '\0') return intern(NameUse::Fixed, nameless);
    const NameId plain = intern(NameUse::Kernel, symbol);
    // The demangler also reads type names: a kernel "f" would become "float".
    if (std::strncmp(symbol, "_Z", 2) != 0 || plain == kTooManyNames) return plain;
    auto& known = immortal<Demangled>();
    const std::lock_guard lock(known.mutex);
    NameId& name = known.bySymbol[plain];
    if (name == kNoName) {
        const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                          std::free);
        name = text ? intern(NameUse::Kernel, text.get()) : plain;
    }
    return name;
}

}  // namespace gpuprof
