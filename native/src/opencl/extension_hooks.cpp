// Extension functions come straight from the driver, so their work goes round every layer. The known
// ones that launch or copy are wrapped, so that using them makes values fail instead of reading too low.
#include <array>
#include <atomic>
#include <cstring>

#include "common/scopes.h"
#include "opencl/hooks.h"
#include "opencl/submit.h"

namespace gpuprof::opencl {
namespace {

enum class Extension : uint8_t { CommandBuffer, Memcpy, MemFill, Memset };

constexpr std::array kNames{"clEnqueueCommandBufferKHR", "clEnqueueMemcpyINTEL", "clEnqueueMemFillINTEL",
                            "clEnqueueMemsetINTEL"};

void distrust(Extension used) {
    const std::string reason = std::string("The application called ") + kNames[static_cast<size_t>(used)] +
                               ", whose work no OpenCL layer can see. Use the core API in profiled code.";
    const auto fail = [&](Domain domain) { recorder().distrust(layerSettings().backend, domain, reason); };
    if (used == Extension::CommandBuffer) fail(Domain::Kernel);
    if (used == Extension::CommandBuffer || used == Extension::Memcpy) fail(Domain::Transfer);
    if (used != Extension::Memcpy) fail(Domain::Fill);
}

template <Extension Which, class... Parameters>
class Wrapped {
public:
    // Each driver has its own function, and so needs its own wrapper.
    static void* around(void* function) {
        const std::array wrappers{&call<0>, &call<1>, &call<2>};
        for (size_t i = 0; i < wrappers.size(); i++) {
            void* taken = nullptr;
            if (real_[i].compare_exchange_strong(taken, function) || taken == function)
                return reinterpret_cast<void*>(wrappers[i]);
        }
        return function;
    }

private:
    template <size_t Driver>
    static cl_int CL_API_CALL call(Parameters... arguments) {
        const cl_int status = reinterpret_cast<cl_int(CL_API_CALL*)(Parameters...)>(real_[Driver].load())(arguments...);
        if (status == CL_SUCCESS && !scopeOf(threadState()).unrecorded) shielded([] { distrust(Which); });
        return status;
    }

    static inline std::array<std::atomic<void*>, 3> real_{};
};

template <Extension Which, class... Leading>
void wrapIfNamed(const char* name, void*& function) {
    if (std::strcmp(name, kNames[static_cast<size_t>(Which)]) != 0) return;
    function = Wrapped<Which, Leading..., cl_uint, const cl_event*, cl_event*>::around(function);
}

void* wrap(const char* name, void* function) {
    if (function == nullptr || name == nullptr) return function;
    wrapIfNamed<Extension::CommandBuffer, cl_uint, cl_command_queue*, void*>(name, function);
    wrapIfNamed<Extension::Memcpy, cl_command_queue, cl_bool, void*, const void*, size_t>(name, function);
    wrapIfNamed<Extension::MemFill, cl_command_queue, void*, const void*, size_t, size_t>(name, function);
    wrapIfNamed<Extension::Memset, cl_command_queue, void*, cl_int, size_t>(name, function);
    return function;
}

}  // namespace

void* hook::clGetExtensionFunctionAddress(const Dispatch& next, const char* name) {
    return wrap(name, next.clGetExtensionFunctionAddress(name));
}

void* hook::clGetExtensionFunctionAddressForPlatform(const Dispatch& next, cl_platform_id platform, const char* name) {
    return wrap(name, next.clGetExtensionFunctionAddressForPlatform(platform, name));
}

}  // namespace gpuprof::opencl
