#include "mspti/results.h"

namespace gpuprof::mspti {
namespace {

const char* meaningOf(abi::Result result) {
    switch (result) {
        case abi::Result::InvalidParameter:
        case abi::Result::InvalidKind:
            return "this MSPTI does not know what was asked for. Use the one from CANN 8.3 or later.";
        case abi::Result::AlreadySubscribed:
            return "another profiler in this process has subscribed, and MSPTI allows only one. Run without it.";
        case abi::Result::EndOfBuffer:
            return "a limit was reached. Record less at a time.";
        case abi::Result::DeviceOffline:
            return "the device is offline. Check it with npu-smi info.";
        case abi::Result::QueueEmpty:
            return "other code has popped gpuprof's external correlation id. Leave the kind CUSTOM2 to gpuprof.";
        case abi::Result::WithoutPreload:
            return "libmspti.so is not preloaded. Add it to LD_PRELOAD.";
        case abi::Result::NotInitialized:
            return "other code has ended gpuprof's subscription. Run without the other profiler.";
        case abi::Result::SizeNotSufficient:
            return "this MSPTI needs more room than gpuprof gave it. Update gpuprof.";
        case abi::Result::Internal:
            return "an internal error. The CANN log, usually under ~/ascend/log, has the cause.";
        default:
            return "a result that gpuprof does not know. See the CANN log, usually under ~/ascend/log.";
    }
}

}  // namespace

std::string describe(const char* function, abi::Result result) {
    return std::string("MSPTI failed in ") + function + " with result " + std::to_string(static_cast<int>(result)) +
           ": " + meaningOf(result);
}

}  // namespace gpuprof::mspti
