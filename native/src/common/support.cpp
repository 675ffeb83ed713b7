#include "common/support.h"

#include <atomic>
#include <cstdio>
#include <exception>

namespace gpuprof {
namespace {

// Fixed storage: the failure may be that memory ran out.
char failureText[256];
std::atomic<bool> failureClaimed{false};
std::atomic<bool> failureWritten{false};

}  // namespace

void noteInternalFailure() noexcept {
    if (failureClaimed.exchange(true)) return;
    try {
        throw;
    } catch (const std::exception& failure) {
        std::snprintf(failureText, sizeof failureText, "%s", failure.what());
    } catch (...) {
        std::snprintf(failureText, sizeof failureText, "an unknown C++ exception");
    }
    failureWritten = true;
}

std::string internalFailure() {
    if (!failureWritten) return "";
    return std::string("The native library failed while recording (") + failureText +
           "), so activity may be missing. Check that the process has enough memory.";
}

}  // namespace gpuprof
