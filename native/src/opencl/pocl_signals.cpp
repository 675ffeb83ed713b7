#include "opencl/pocl_signals.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "opencl/devices.h"

namespace gpuprof::opencl {
namespace {

constexpr const char* kVariable = "POCL_SIGFPE_HANDLER";

std::atomic<bool> variableIsOurs{false};

}  // namespace

void forbidPoclSignalHandler() {
    if (std::getenv(kVariable) == nullptr) variableIsOurs = setenv(kVariable, "0", 0) == 0;
}

void noteDeviceStarted(const Dispatch& cl, cl_device_id device) {
    const auto isPocl = [&](cl_platform_id platform) {
        return queryText(cl.clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Portable Computing Language";
    };
    if (!variableIsOurs || !isPocl(query<cl_platform_id>(cl.clGetDeviceInfo, device, CL_DEVICE_PLATFORM))) return;
    // A second copy of PoCL may have yet to start.
    const auto all = platforms(cl);
    if (std::count_if(all.begin(), all.end(), isPocl) == 1 && variableIsOurs.exchange(false)) unsetenv(kVariable);
}

}  // namespace gpuprof::opencl
