// A fake HSA with one queue. It connects to the SDK only as it starts, and only if a profiler is announced by then.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "fake.h"

namespace {

struct Packet {
    fake::Completion completion;
    bool blocked;
};

struct Runtime {
    std::once_flag once;
    std::atomic<bool> started{false};
    const fake::Hooks* hooks = nullptr;

    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Packet> queue;
    uint64_t submitted = 0;
    uint64_t executed = 0;
    int unblocks = 0;

    std::mutex loading;
    std::map<std::string, uint64_t> kernels;
    std::atomic<uint64_t> lastId{0};
};

Runtime& runtime = *new Runtime();

void work() {
    std::unique_lock lock(runtime.mutex);
    for (;;) {
        runtime.changed.wait(
            lock, [] { return !runtime.queue.empty() && (!runtime.queue.front().blocked || runtime.unblocks > 0); });
        const Packet packet = std::move(runtime.queue.front());
        runtime.queue.pop_front();
        if (packet.blocked) runtime.unblocks--;
        runtime.executed++;
        const bool isLast = runtime.queue.empty();
        runtime.changed.notify_all();
        lock.unlock();
        // The application's wait returns before the SDK hears of the end.
        if (isLast) usleep(2000);
        if (packet.completion) packet.completion();
        lock.lock();
    }
}

void submit(fake::Completion completion, bool blocked) {
    const std::lock_guard lock(runtime.mutex);
    runtime.queue.push_back({std::move(completion), blocked});
    runtime.submitted++;
    runtime.changed.notify_all();
}

int call(int kind, const char* function, const std::function<int()>& body) {
    hsa_init();
    return runtime.hooks != nullptr ? runtime.hooks->call(kind, function, body) : body();
}

uint64_t load(const std::string& symbol) {
    const std::lock_guard lock(runtime.loading);
    uint64_t& id = runtime.kernels[symbol];
    if (id != 0) return id;
    id = ++runtime.lastId;
    // The SDK's text does not outlive the callback.
    std::string text = symbol;
    if (runtime.hooks != nullptr && symbol != "unnamed.kd") runtime.hooks->symbol(id, text.c_str(), true);
    text.assign(text.size(), '?');
    return id;
}

}  // namespace

const fake::Hooks* fake_hsa_connect(const char* name) {
    if (std::getenv("ROCPROFILER_REGISTER_FORCE_LOAD") == nullptr) return nullptr;
    const char* own = std::getenv("FAKE_ROCM_OWN_SDK");
    void* connect = dlsym(own != nullptr ? dlopen(own, RTLD_NOW) : RTLD_DEFAULT, "fake_sdk_connect");
    fake::require(connect != nullptr, "the SDK is not among the global symbols");
    return reinterpret_cast<const fake::Hooks* (*)(const char*)>(connect)(name);
}

int hsa_init() {
    std::call_once(runtime.once, [] {
        if (!fake::quirk("hidden-descriptor")) memfd_create("fake-kfd", MFD_CLOEXEC);
        if (!fake::quirk("hsa-without-register")) runtime.hooks = fake_hsa_connect("hsa");
        std::thread(work).detach();
        runtime.started = true;
    });
    return 0;
}

bool fake_hsa_started() { return runtime.started; }

void fake_hsa_launch(const char* symbol, int gpu, bool blocked) {
    call(fake::kHsaCore, "hsa_signal_store_screlease", [&] {
        const uint64_t kernel = load(symbol);
        submit(runtime.hooks != nullptr ? runtime.hooks->dispatch({kernel, symbol, gpu}) : nullptr, blocked);
        return 0;
    });
}

void fake_hsa_copy(int direction, uint64_t bytes) {
    call(fake::kHsaExtension, "hsa_amd_memory_async_copy", [&] {
        submit(runtime.hooks != nullptr ? runtime.hooks->copy(direction, bytes) : nullptr, false);
        return 0;
    });
}

uint64_t fake_hsa_allocate(uint64_t bytes, bool onGpu) {
    constexpr int kOutOfResources = 0x1008;
    const uint64_t address = bytes >> 40 != 0 ? 0 : ++runtime.lastId << 40;
    call(fake::kHsaExtension, "hsa_amd_memory_pool_allocate", [&] {
        if (runtime.hooks != nullptr) runtime.hooks->memory(true, onGpu, address, bytes);
        return address != 0 ? 0 : kOutOfResources;
    });
    return address;
}

void fake_hsa_free(uint64_t address) {
    if (runtime.hooks != nullptr) runtime.hooks->memory(false, false, address, 0);
}

void fake_hsa_wait() {
    // It returns the signal's value, not a status.
    call(fake::kHsaCore, "hsa_signal_wait_scacquire", [] {
        std::unique_lock lock(runtime.mutex);
        runtime.changed.wait(lock, [goal = runtime.submitted] { return runtime.executed >= goal; });
        return -1;
    });
}

FAKE_EXPORT void fake_hsa_unblock() {
    const std::lock_guard lock(runtime.mutex);
    runtime.unblocks++;
    runtime.changed.notify_all();
}

FAKE_EXPORT void fake_hsa_unload() {
    const std::lock_guard lock(runtime.loading);
    for (const auto& [symbol, id] : runtime.kernels) runtime.hooks->symbol(id, symbol.c_str(), false);
    runtime.kernels.clear();
}
