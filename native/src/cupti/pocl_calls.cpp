#include "cupti/pocl_calls.h"

#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

namespace gpuprof::cupti {
namespace {

std::atomic<bool> openClIsArmed{false};
std::atomic<uintptr_t> codeStart{0};
std::atomic<uintptr_t> codeEnd{0};

int noteIfPocl(dl_phdr_info* library, size_t, void*) {
    if (std::strstr(library->dlpi_name, "libpocl-devices-cuda") == nullptr) return 0;
    for (const auto* part = library->dlpi_phdr; part != library->dlpi_phdr + library->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || (part->p_flags & PF_X) == 0) continue;
        codeStart = library->dlpi_addr + part->p_vaddr;
        codeEnd = codeStart + part->p_memsz;
    }
    return 1;
}

}  // namespace

void leavePoclToOpenCl() { openClIsArmed = true; }

void lookForPocl() {
    if (openClIsArmed && codeEnd == 0) dl_iterate_phdr(noteIfPocl, nullptr);
}

bool isCalledByPocl() {
    if (codeEnd == 0) return false;
    std::array<void*, 32> frames{};
    const int depth = backtrace(frames.data(), frames.size());
    return std::any_of(frames.begin(), frames.begin() + depth, [](void* frame) {
        return reinterpret_cast<uintptr_t>(frame) >= codeStart && reinterpret_cast<uintptr_t>(frame) < codeEnd;
    });
}

}  // namespace gpuprof::cupti
