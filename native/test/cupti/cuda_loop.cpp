// Launches a kernel on the fake driver from native code, for the benchmark of a launch's cost.
#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <mutex>

extern "C" {
int cuInit(unsigned);
int cuDevicePrimaryCtxRetain(void**, int);
int cuCtxSetCurrent(void*);
int cuStreamCreate(void**, unsigned);
int cuStreamSynchronize(void*);
int cuLaunchKernel(const char*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**,
                   void**);
}

namespace {

template <class... Arguments>
int callCupti(const char* function, Arguments... arguments) {
    static void* const library = dlopen("libcupti.so.13", RTLD_NOW);
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library, function))(arguments...);
}

// The least that any tool asks of CUPTI: a callback for each launch, and its record, which it throws away.
int traceByHand() {
    constexpr uint32_t kDriverDomain = 1;
    constexpr uint32_t kLaunchKernel = 307;
    constexpr uint32_t kConcurrentKernel = 10;
    const auto onCall = +[](void*, uint32_t, uint32_t, const void*) {};
    const auto lend = +[](void** buffer, size_t* bytes, size_t*) { *buffer = std::malloc(*bytes = size_t{1} << 20); };
    const auto takeBack = +[](void*, uint32_t, void* buffer, size_t, size_t) { std::free(buffer); };
    void* subscriber = nullptr;
    if (const int failure = callCupti("cuptiSubscribe", &subscriber, onCall, subscriber)) return failure;
    return callCupti("cuptiEnableCallback", 1U, subscriber, kDriverDomain, kLaunchKernel) |
           callCupti("cuptiActivityRegisterCallbacks", lend, takeBack) |
           callCupti("cuptiActivityEnable", kConcurrentKernel);
}

void* newStream() {
    void* context = nullptr;
    void* stream = nullptr;
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuStreamCreate(&stream, 0);
    return stream;
}

}  // namespace

// It waits after every 100 launches. Returns 0, or what failed.
extern "C" int cuda_launch(int64_t launches, int byHand) {
    static const int started = cuInit(0) != 0 ? -1 : byHand != 0 ? traceByHand() : 0;
    thread_local void* const stream = newStream();
    int status = started;
    for (int64_t i = 1; i <= launches && status == 0; i++) {
        status = cuLaunchKernel("_Z5scalePfi", 1, 1, 1, 64, 1, 1, 0, stream, nullptr, nullptr);
        if (i % 100 == 0) cuStreamSynchronize(stream);
    }
    static std::mutex flushing;
    const std::lock_guard lock(flushing);
    return status != 0 || byHand == 0 ? status : callCupti("cuptiActivityFlushAll", 0U);
}
