// A library that annotates itself with NVIDIA's own NVTX headers.
#include <nvtx3/nvToolsExt.h>

// Returns the level of its inner range.
extern "C" int annotate() {
    nvtxMarkA("narrow");
    nvtxMarkW(L"wid\u00e9");
    nvtxMarkA(nullptr);
    const nvtxRangeId_t started = nvtxRangeStartA("started");
    nvtxRangePushA("outer");
    const int level = nvtxRangePushA("inner");

    nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
    nvtxEventAttributes_t attributes{};
    attributes.version = NVTX_VERSION;
    attributes.size = sizeof attributes;
    attributes.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    attributes.message.registered = nvtxDomainRegisterStringA(domain, "registered");
    nvtxDomainRangePushEx(domain, &attributes);

    nvtxRangePop();
    nvtxRangePop();
    nvtxRangePop();  // one too many
    nvtxDomainRangePop(domain);
    nvtxRangeEnd(started);
    nvtxNameOsThreadA(1, "ignored");
    nvtxRangePushA("never ended");
    return level;
}
