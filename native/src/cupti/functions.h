// What each CUDA function means to us. CUPTI names its callback ids, so no table of numbers is needed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/record.h"
#include "cupti/abi.h"

namespace gpuprof::cupti {

// driver_call.cpp relies on the order.
enum class Role : uint8_t {
    None,
    // These submit one command.
    Launch,
    LaunchEx,
    Copy,
    Fill,
    // These submit any number.
    Graph,
    Copies,
    Fills,
    // These concern memory and modules.
    Allocate,
    AllocatePitched,
    AllocateManaged,
    AllocateArray,
    Release,
    Prefetch,
    PinHostMemory,
    LoadModule,
    // These leave no record.
    BeginCapture,
    EndCapture,
    DestroyStream,
    Wait,
};

struct Function {
    Role role = Role::None;
    int streamAt = -1;  // the offset of the stream among the parameters
    bool waits = false;
    bool perThreadStream = false;  // the null stream is the calling thread's own
    NameId name = 0;               // as programmers write it; 0 if no function has this id
};

// `callbackName` is as CUPTI spells it, such as cuMemcpyHtoDAsync_v2_ptsz.
Function describeFunction(std::string_view callbackName);

// Indexed by callback id.
std::vector<Function> listFunctions(CallbackDomain domain);

// Null for the legacy default stream, and for a function without a stream.
Stream streamOf(const Function& function, const void* parameters);

LaunchConfig launchConfigOf(const Function& function, const void* parameters);

}  // namespace gpuprof::cupti
