#include "cupti/functions.h"

#include "common/names.h"
#include "cupti/api.h"

namespace gpuprof::cupti {
namespace {

// CUDA 13.0 has 807 driver ids, with gaps.
constexpr uint32_t kMostIds = 2048;

struct Known {
    std::string_view name;  // a final * matches any rest
    Role role;
    int streamAt = -1;
};

// The first match counts. Versions matter, because they change the parameters.
constexpr Known kKnown[] = {
    {"cuLaunchKernel", Role::Launch, 40},
    {"cuLaunchCooperativeKernel", Role::Launch, 40},
    {"cuLaunchKernelEx", Role::LaunchEx},
    {"cuGraphLaunch", Role::Graph, 8},
    {"cuLaunchHostFunc*", Role::None},
    {"cuLaunch*", Role::Graph},
    {"cuMemcpyHtoD_v2", Role::Copy},
    {"cuMemcpyDtoH_v2", Role::Copy},
    {"cuMemcpyHtoDAsync_v2", Role::Copy, 24},
    {"cuMemcpyDtoHAsync_v2", Role::Copy, 24},
    {"cuMemcpyAsync", Role::Copies, 24},
    {"cuMemcpyDtoDAsync_v2", Role::Copies, 24},
    {"cuMemcpyPeerAsync", Role::Copies, 40},
    {"cuMemcpyHtoAAsync_v2", Role::Copies, 32},
    {"cuMemcpyAtoHAsync_v2", Role::Copies, 32},
    {"cuMemcpy2DAsync_v2", Role::Copies, 8},
    {"cuMemcpy3DAsync_v2", Role::Copies, 8},
    {"cuMemcpy3DPeerAsync", Role::Copies, 8},
    {"cuMemcpyBatchAsync", Role::Copies, 64},
    {"cuMemcpyBatchAsync_v2", Role::Copies, 56},
    {"cuMemcpy3DBatchAsync", Role::Copies, 32},
    {"cuMemcpy3DBatchAsync_v2", Role::Copies, 24},
    {"cuMemcpy*", Role::Copies},
    {"cuMemsetD8_v2", Role::Fill},
    {"cuMemsetD16_v2", Role::Fill},
    {"cuMemsetD32_v2", Role::Fill},
    {"cuMemsetD8Async", Role::Fill, 24},
    {"cuMemsetD16Async", Role::Fill, 24},
    {"cuMemsetD32Async", Role::Fill, 24},
    {"cuMemsetD2D8Async", Role::Fills, 40},
    {"cuMemsetD2D16Async", Role::Fills, 40},
    {"cuMemsetD2D32Async", Role::Fills, 40},
    {"cuMemset*", Role::Fills},
    {"cuMemAlloc_v2", Role::Allocate},
    {"cuMemCreate", Role::Allocate},
    {"cuMemAllocAsync", Role::Allocate, 16},
    {"cuMemAllocFromPoolAsync", Role::Allocate, 24},
    {"cuMemAllocPitch_v2", Role::AllocatePitched},
    {"cuMemAllocManaged", Role::AllocateManaged},
    {"cuArrayCreate*", Role::AllocateArray},
    {"cuArray3DCreate*", Role::AllocateArray},
    {"cuMipmappedArrayCreate", Role::AllocateArray},
    {"cuMemFree_v2", Role::Release},
    {"cuMemRelease", Role::Release},
    {"cuMemFreeAsync", Role::Release, 8},
    {"cuMemPrefetchAsync*", Role::Prefetch},
    {"cuMemHostAlloc", Role::PinHostMemory},
    {"cuMemHostRegister*", Role::PinHostMemory},
    {"cuModuleLoad*", Role::LoadModule},
    {"cuLibraryLoad*", Role::LoadModule},
    {"cuStreamBeginCapture*", Role::BeginCapture, 0},
    {"cuStreamEndCapture", Role::EndCapture, 0},
    {"cuStreamDestroy*", Role::DestroyStream, 0},
    {"cuCtxSynchronize*", Role::Wait},
    {"cuStreamSynchronize", Role::Wait},
    {"cuEventSynchronize", Role::Wait},
};

bool matches(std::string_view name, std::string_view pattern) {
    if (pattern.back() != '*') return name == pattern;
    pattern.remove_suffix(1);
    return name.substr(0, pattern.size()) == pattern;
}

}  // namespace

Function describeFunction(std::string_view callbackName) {
    Function function;
    const size_t variant = callbackName.find("_pt");
    function.perThreadStream = variant != std::string_view::npos;
    const std::string_view versioned = callbackName.substr(0, variant);
    function.name = intern(NameUse::Fixed, versioned.substr(0, versioned.find('_')));
    for (const Known& known : kKnown) {
        if (!matches(versioned, known.name)) continue;
        function.role = known.role;
        function.streamAt = known.streamAt;
        break;
    }
    const bool blocks = matches(versioned, "cuMemcpy*") && versioned.find("Async") == std::string_view::npos &&
                        !matches(versioned, "cuMemcpyDtoD*");
    function.waits = function.role == Role::Wait || blocks;
    return function;
}

std::vector<Function> listFunctions(CallbackDomain domain) {
    std::vector<Function> functions(kMostIds);
    for (uint32_t id = 1; id < kMostIds; id++) {
        const char* name = nullptr;
        if (cupti().cuptiGetCallbackName(domain, id, &name) == 0 && name != nullptr && matches(name, "cu*")) {
            functions[id] = describeFunction(name);
        }
    }
    return functions;
}

Stream streamOf(const Function& function, const void* parameters) {
    uintptr_t stream = 0;
    if (function.role == Role::LaunchEx) {
        stream = reinterpret_cast<uintptr_t>(launchConfigOf(function, parameters).stream);
    } else if (function.streamAt >= 0) {
        stream = fieldAt<uintptr_t>(parameters, function.streamAt);
    } else {
        return nullptr;
    }
    if (stream == 0 && function.perThreadStream) stream = kPerThreadStream;
    return stream == kLegacyStream ? nullptr : fieldAt<Stream>(&stream, 0);
}

LaunchConfig launchConfigOf(const Function& function, const void* parameters) {
    if (function.role == Role::Launch) return fieldAt<LaunchConfig>(parameters, sizeof(void*));
    const auto* config = fieldAt<const void*>(parameters, 0);
    return config != nullptr ? fieldAt<LaunchConfig>(config, 0) : LaunchConfig{};
}

}  // namespace gpuprof::cupti
