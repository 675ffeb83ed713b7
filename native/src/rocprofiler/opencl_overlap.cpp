#include "rocprofiler/opencl_overlap.h"

#include <link.h>
#include <unwind.h>

#include <atomic>
#include <cstring>

#include "rocprofiler/host.h"

namespace gpuprof::rocprofiler {
namespace {

// Between us and the caller of HSA lie only the SDK and HSA itself.
constexpr int kMostFrames = 48;

std::atomic<bool> isRecorded{false};
std::atomic<uintptr_t> codeStart{0};
std::atomic<uintptr_t> codeEnd{0};

int noteCode(dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
    if (std::strstr(library->dlpi_name, kOpenClFile) == nullptr) return 0;
    for (const auto* part = library->dlpi_phdr; part != library->dlpi_phdr + library->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || (part->p_flags & PF_X) == 0) continue;
        codeStart = library->dlpi_addr + part->p_vaddr;
        codeEnd = codeStart + part->p_memsz;
    }
    return 1;
}

struct Search {
    int frames = 0;
    bool found = false;
};

_Unwind_Reason_Code visit(_Unwind_Context* frame, void* data) {
    auto& search = *static_cast<Search*>(data);
    const uintptr_t address = _Unwind_GetIP(frame);
    search.found = address >= codeStart && address < codeEnd;
    return search.found || ++search.frames == kMostFrames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

void setOpenClIsRecorded(bool recorded) { isRecorded = recorded; }

bool openClIsRecorded() { return isRecorded; }

void lookForOpenClRuntime() {
    if (codeEnd == 0) dl_iterate_phdr(noteCode, nullptr);
}

bool calledFromOpenCl() {
    Search search;
    if (codeEnd != 0) _Unwind_Backtrace(visit, &search);
    return search.found;
}

}  // namespace gpuprof::rocprofiler
