// What the fake runtime tells the fake MSPTI, in place of CANN's private profiling interface.
#pragma once

#include <cstdint>
#include <string>

namespace fake {

struct Task {
    const char* name;  // empty if MSPTI was not there to learn it
    uint64_t nanos;
    uint32_t device;
    bool isCollective;
    uint64_t count;
    uint32_t dataType;
    uint64_t correlationId;  // 0 while MSPTI is not listening
    uint64_t start;
};

enum class Level : uint8_t { Runtime, Operator, Acl };

struct Listener {
    bool (*learnsNames)();
    void (*submitted)(Task& task);
    void (*finished)(const Task& task);
    void (*called)(Level level, const char* name, uint64_t start);
    void (*copied)(uint64_t bytes, int kind);
    void (*marked)(uint64_t id, const char* text, uint32_t flag, bool onStream);
};

void listen(const Listener* listener);
uint64_t wallClock();
// The application's number of the calling thread's device.
int currentDevice();

// The variable FAKE_MSPTI lists what goes wrong, as in "chip=15,rawTicks".
bool fault(const std::string& name);
int faultValue(const std::string& name, int otherwise);

// The runtime itself, which a hook passes the call on to.
int setDevice(int device);
int launchKernel(const void* function);
int synchronize();
int allocate(void** memory, uint64_t bytes);
int release(void* memory);
int copy(uint64_t bytes, int kind);
int fill();
int allReduce(uint64_t count, uint32_t dataType);

}  // namespace fake
