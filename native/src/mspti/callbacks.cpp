#include "mspti/callbacks.h"

#include <algorithm>

#include "common/api_call.h"
#include "common/names.h"
#include "common/recorder.h"
#include "mspti/buffers.h"
#include "mspti/threads.h"

namespace gpuprof::mspti {
namespace {

constexpr size_t kDeepestNesting = 16;

struct OpenCall {
    abi::CallbackDomain domain;
    uint32_t id;
    ApiCall call;
};

// A callback that is switched on or off during a call fires only once, so entries and exits need not pair up.
thread_local std::vector<OpenCall> openCalls;

void enter(abi::CallbackDomain domain, uint32_t id, const char* function) {
    if (function == nullptr || !recorder().wantsApiCalls()) return;
    const ApiCall call(BackendId::Mspti, intern(NameUse::Fixed, function));
    if (openCalls.size() == kDeepestNesting) openCalls.erase(openCalls.begin());
    openCalls.push_back({domain, id, call});
}

void leave(abi::CallbackDomain domain, uint32_t id) {
    const auto open = std::find_if(openCalls.rbegin(), openCalls.rend(),
                                   [&](const OpenCall& call) { return call.domain == domain && call.id == id; });
    if (open == openCalls.rend()) return;
    ApiCall call = open->call;
    openCalls.erase(std::prev(open.base()), openCalls.end());
    call.exit(kNoReturnCode);
}

}  // namespace

const std::vector<std::string_view>& hookableFunctions() {
    // clang-format off
    static const auto* const names = new std::vector<std::string_view>{
        "aclrtSetDevice", "aclrtResetDevice", "aclrtCreateContext", "aclrtDestroyContext", "aclrtCreateStream",
        "aclrtDestroyStream", "aclrtSynchronizeStream", "aclrtLaunchKernel", "aclrtLaunchKernelV2",
        "aclrtLaunchKernelWithConfig", "aclrtLaunchKernelWithHostArgs", "aclrtMalloc", "aclrtMallocHost",
        "aclrtMallocWithCfg", "aclrtMallocForTaskScheduler", "aclrtMallocCached", "aclrtFree", "aclrtFreeHost",
        "aclrtMemFlush", "aclrtMemInvalidate", "aclrtMemcpy", "aclrtMemcpyAsync", "aclrtMemcpy2d", "aclrtMemcpy2dAsync",
        "aclrtMemset", "aclrtMemsetAsync", "aclrtGetMemInfo", "aclrtReserveMemAddress", "aclrtReleaseMemAddress",
        "aclrtMallocPhysical", "aclrtFreePhysical", "aclrtMemExportToShareableHandle",
        "aclrtMemImportFromShareableHandle", "aclrtMemSetPidToShareableHandle", "HcclAllReduce", "HcclBroadcast",
        "HcclAllGather", "HcclReduceScatter", "HcclReduce", "HcclAlltoAll", "HcclAlltoAllV", "HcclBarrier",
        "HcclScatter", "HcclSend", "HcclRecv", "HcclBatchSendRecv"};
    // clang-format on
    return *names;
}

bool isHookable(std::string_view function) {
    const auto& names = hookableFunctions();
    return std::find(names.begin(), names.end(), function) != names.end();
}

void onHookedCall(abi::CallbackDomain domain, uint32_t id, const abi::CallbackData& data) {
    const bool counts = takesCorrelationId(domain, id);
    if (data.callbackSite == abi::kEnter) {
        if (counts) threads().enterHook(threadState().id, buffers().lentSoFar());
        enter(domain, id, data.functionName);
    } else {
        if (counts) threads().leaveHook(threadState().id, buffers().lentSoFar());
        leave(domain, id);
    }
}

}  // namespace gpuprof::mspti
