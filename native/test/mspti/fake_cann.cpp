// A fake of CANN's runtime, driver, log and profiling libraries, with a device that reports late.
#include "fake_cann.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>

namespace fake {
namespace {

constexpr int kChip950 = 15;

struct Function {
    std::string name;
    uint64_t nanos;
};

struct Device {
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Task> queued;
    std::deque<Task> unreported;
    uint64_t freeAt = 0;
    bool held = false;
    bool flushed = false;
    Task lastKernel{};

    // Tasks are scheduled at once, but their records reach MSPTI only on the driver's next round.
    void run() {
        for (; !held && !queued.empty(); queued.pop_front()) {
            Task& task = unreported.emplace_back(queued.front());
            task.start = std::max(freeAt, wallClock());
            freeAt = task.start + task.nanos;
        }
        changed.notify_all();
    }
};

std::atomic<const Listener*> listener{nullptr};
thread_local int selected = 0;

[[noreturn]] void reportForever(Device& device) {
    const bool holdsBack = faultValue("chip", 0) == kChip950;
    for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
        std::deque<Task> due;
        {
            const std::lock_guard lock(device.mutex);
            if (!holdsBack || device.flushed) due.swap(device.unreported);
            device.flushed = false;
        }
        for (const Task& task : due) {
            if (const Listener* mspti = listener) mspti->finished(task);
        }
    }
}

Device& device() {
    static Device* const instance = [] {
        auto* made = new Device;
        std::thread([made] { reportForever(*made); }).detach();
        return made;
    }();
    return *instance;
}

void called(Level level, const char* name, uint64_t start) {
    if (const Listener* mspti = listener) mspti->called(level, name, start);
}

int call(const char* name, uint64_t start = wallClock()) {
    called(Level::Runtime, name + 3, start);
    called(Level::Acl, name, start);
    return 0;
}

// Tests choose at most two visible devices, of one digit each.
uint32_t physicalDevice() {
    const char* visible = std::getenv("ASCEND_RT_VISIBLE_DEVICES");
    return visible != nullptr ? visible[2 * selected] - '0' : selected;
}

void enqueue(const Task& task) {
    const std::lock_guard lock(device().mutex);
    device().queued.push_back(task);
    if (!task.isCollective) device().lastKernel = task;
    device().run();
}

int submit(Task task, const char* function) {
    const uint64_t start = wallClock();
    task.device = physicalDevice();
    if (const Listener* mspti = listener) mspti->submitted(task);
    enqueue(task);
    call(function, start);
    if (!fault("noOperators") && *task.name != '\0') called(Level::Operator, task.name, start);
    return 0;
}

void mark(uint64_t id, const char* text, uint32_t flag, const void* stream) {
    if (const Listener* mspti = listener) mspti->marked(id, text, flag, stream != nullptr);
}

std::atomic<uint64_t> markers{0};

}  // namespace

void listen(const Listener* mspti) { listener = mspti; }

uint64_t wallClock() { return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

int currentDevice() { return selected; }

int faultValue(const std::string& name, int otherwise) {
    const char* faults = std::getenv("FAKE_MSPTI");
    const std::string list = std::string(",") + (faults != nullptr ? faults : "") + ",";
    if (list.find("," + name + ",") != std::string::npos) return 1;
    const size_t at = list.find("," + name + "=");
    return at == std::string::npos ? otherwise : std::atoi(list.c_str() + at + name.size() + 2);
}

bool fault(const std::string& name) { return faultValue(name, 0) != 0; }

int setDevice(int device) {
    selected = device;
    return call("aclrtSetDevice");
}

int launchKernel(const void* function) {
    if (function == nullptr) return 100'000;
    const auto& kernel = *static_cast<const Function*>(function);
    return submit({kernel.name.c_str(), kernel.nanos, 0, false, 0, 0, 0, 0}, "aclrtLaunchKernel");
}

int synchronize() {
    std::unique_lock lock(device().mutex);
    device().changed.wait(lock, [] { return device().queued.empty(); });
    const uint64_t end = device().freeAt;
    lock.unlock();
    while (wallClock() < end) std::this_thread::yield();
    return call("aclrtSynchronizeStream");
}

int allocate(void** memory, uint64_t bytes) {
    *memory = bytes <= 1 << 30 ? std::malloc(1) : nullptr;
    call("aclrtMalloc");
    return *memory != nullptr ? 0 : 207'001;
}

int release(void* memory) {
    std::free(memory);
    return call("aclrtFree");
}

int copy(uint64_t bytes, int kind) {
    call("aclrtMemcpy");
    if (const Listener* mspti = listener) mspti->copied(bytes, kind);
    return 0;
}

int fill() { return call("aclrtMemset"); }

int allReduce(uint64_t count, uint32_t dataType) {
    return submit({"hcom_allReduce_", 4000, 0, true, count, dataType, 0, 0}, "HcclAllReduce");
}

}  // namespace fake

using namespace fake;

extern "C" {

int CheckLogLevelForC(int, int) { return 0; }
int MsprofRegisterProfileCallback(int, void*, uint32_t) { return 0; }

int drvGetDevNum(uint32_t* count) {
    *count = faultValue("devices", 1);
    return 0;
}

int drvGetDevIDs(uint32_t* ids, uint32_t count) {
    for (uint32_t id = 0; id < count; id++) ids[id] = id;
    return 0;
}

int halGetDeviceInfo(uint32_t, int32_t module, int32_t type, int64_t* value) {
    *value = faultValue("chip", 5) << 8 | 0x10001;
    return module == 0 && type == 1 ? 0 : 1;
}

int halProfDataFlush(unsigned, unsigned channel, unsigned* bytes) {
    const std::lock_guard lock(device().mutex);
    device().flushed = channel == 50;
    *bytes = device().unreported.size();
    return 0;
}

int aclrtSetDevice(int device) { return setDevice(device); }
int aclrtLaunchKernel(void* function, uint32_t, const void*, size_t, void*) { return launchKernel(function); }
int aclrtSynchronizeStream(void*) { return synchronize(); }
int aclrtMalloc(void** memory, size_t bytes, int) { return allocate(memory, bytes); }
int aclrtFree(void* memory) { return release(memory); }
int aclrtMemcpy(void*, size_t, const void*, size_t bytes, int kind) { return copy(bytes, kind); }
int aclrtMemset(void*, size_t, int32_t, size_t) { return fill(); }
int HcclAllReduce(void*, void*, uint64_t count, int type, int, void*, void*) { return allReduce(count, type); }

void mstxMarkA(const char* text, void* stream) { mark(++markers, text, 1, stream); }

uint64_t mstxRangeStartA(const char* text, void* stream) {
    const uint64_t id = ++markers;
    mark(id, text, 2, stream);
    return id;
}

void mstxRangeEnd(uint64_t id) { mark(id, "", 4, nullptr); }

// The rest has no counterpart in CANN.
void* fakeRegisterKernel(const char* name, uint64_t nanos) {
    const Listener* mspti = listener;
    return new Function{mspti != nullptr && mspti->learnsNames() ? name : "", nanos};
}

void fakeHoldDevice(int held) {
    const std::lock_guard lock(device().mutex);
    device().held = held != 0;
    device().run();
}

// As a graph does: the device runs the last kernel again, and the host reports nothing.
void fakeReplay() {
    std::unique_lock lock(device().mutex);
    const Task task = device().lastKernel;
    lock.unlock();
    enqueue(task);
}

}  // extern "C"
