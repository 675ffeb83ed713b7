// A fake HIP and ROCTx, with simpler arguments than the real ones.
#include <atomic>

#include "fake.h"

namespace {

// Smaller copies are done by a kernel of the runtime.
constexpr uint64_t kSmallestEngineCopy = 1024;

int call(const char* function, const std::function<void()>& body, int status = 0) {
    static const fake::Hooks* const hooks = fake::quirk("hip-without-register") ? nullptr : fake_hsa_connect("hip");
    const auto run = [&] {
        hsa_init();
        body();
        return status;
    };
    return hooks != nullptr ? hooks->call(fake::kHip, function, run) : run();
}

void mark(int operation, uint64_t argument, uint64_t result = 0) {
    static const fake::Hooks* const hooks = fake_hsa_connect("roctx");
    if (hooks != nullptr) hooks->marker(operation, argument, result);
}

}  // namespace

FAKE_EXPORT int hipLaunchKernel(const char* symbol, int gpu, int blocked) {
    return call("hipLaunchKernel", [&] { fake_hsa_launch(symbol, gpu, blocked != 0); });
}

// All its launches have the same internal correlation id.
FAKE_EXPORT int hipGraphLaunch(const char* symbol, int launches) {
    return call("hipGraphLaunch", [&] {
        for (int i = 0; i < launches; i++) fake_hsa_launch(symbol, 0, false);
    });
}

// The direction is the SDK's number for it.
FAKE_EXPORT int hipMemcpyAsync(int direction, uint64_t bytes) {
    return call("hipMemcpyAsync", [&] {
        if (bytes >= kSmallestEngineCopy) return fake_hsa_copy(direction, bytes);
        fake_hsa_launch("__amd_rocclr_copyBuffer.kd", 0, false);
    });
}

FAKE_EXPORT int hipMemsetAsync() {
    return call("hipMemsetAsync", [] { fake_hsa_launch("__amd_rocclr_fillBufferAligned.kd", 0, false); });
}

FAKE_EXPORT uint64_t hipMalloc(uint64_t bytes) {
    uint64_t address = 0;
    call("hipMalloc", [&] { address = fake_hsa_allocate(bytes, true); });
    return address;
}

FAKE_EXPORT int hipHostMalloc(uint64_t bytes) {
    return call("hipHostMalloc", [&] { fake_hsa_allocate(bytes, false); });
}

FAKE_EXPORT int hipFree(uint64_t address) {
    return call("hipFree", [&] { fake_hsa_free(address); });
}

FAKE_EXPORT int hipDeviceSynchronize() { return call("hipDeviceSynchronize", fake_hsa_wait); }

FAKE_EXPORT int hipSetDevice(int gpu) {
    constexpr int kInvalidDevice = 101;
    const auto nothing = [] {};
    return call("hipSetDevice", nothing, gpu < 0 ? kInvalidDevice : 0);
}

FAKE_EXPORT void roctxMarkA(const char* text) { mark(0, reinterpret_cast<uint64_t>(text)); }

FAKE_EXPORT void roctxRangePushA(const char* text) { mark(1, reinterpret_cast<uint64_t>(text)); }

FAKE_EXPORT void roctxRangePop() { mark(2, 0); }

FAKE_EXPORT uint64_t roctxRangeStartA(const char* text) {
    static std::atomic<uint64_t> last{0};
    const uint64_t id = ++last;
    mark(3, reinterpret_cast<uint64_t>(text), id);
    return id;
}

FAKE_EXPORT void roctxRangeStop(uint64_t id) { mark(4, id); }
