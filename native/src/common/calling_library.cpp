#include "common/calling_library.h"

#include <link.h>
#include <unwind.h>

#include <cstring>

namespace gpuprof {
namespace {

// Between us and the library lie only the vendor's profiler and its runtime.
constexpr int kMostFrames = 48;

struct Search {
    uintptr_t start;
    uintptr_t end;
    int frames = 0;
    bool found = false;
};

_Unwind_Reason_Code visit(_Unwind_Context* frame, void* data) {
    auto& search = *static_cast<Search*>(data);
    const uintptr_t address = _Unwind_GetIP(frame);
    search.found = address >= search.start && address < search.end;
    return search.found || ++search.frames == kMostFrames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

void CallingLibrary::lookForIt() {
    const auto noteCode = [](dl_phdr_info* library, size_t /*size*/, void* data) {
        auto& self = *static_cast<CallingLibrary*>(data);
        if (std::strstr(library->dlpi_name, self.partOfPath_) == nullptr) return 0;
        for (const auto* part = library->dlpi_phdr; part != library->dlpi_phdr + library->dlpi_phnum; part++) {
            if (part->p_type != PT_LOAD || (part->p_flags & PF_X) == 0) continue;
            self.codeStart_ = library->dlpi_addr + part->p_vaddr;
            self.codeEnd_ = self.codeStart_ + part->p_memsz;
        }
        return 1;
    };
    if (codeEnd_ == 0) dl_iterate_phdr(noteCode, this);
}

bool CallingLibrary::isOnStack() const {
    const uintptr_t end = codeEnd_;
    if (end == 0) return false;
    Search search{codeStart_, end};
    _Unwind_Backtrace(visit, &search);
    return search.found;
}

}  // namespace gpuprof
