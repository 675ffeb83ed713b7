// A CUDA driver with two devices that run no code. A kernel takes 2 microseconds for each block.
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

#include "fake.h"

namespace fake {
namespace {

using Lock = std::lock_guard<std::recursive_mutex>;
using Words = std::initializer_list<uint64_t>;

struct State {
    State() {
        std::istringstream text(getenv("FAKE_CUDA") != nullptr ? getenv("FAKE_CUDA") : "");
        for (std::string key, value; std::getline(text, key, '=') && std::getline(text, value, ',');) {
            options[key] = std::stol(value);
        }
    }

    std::mutex optionMutex;
    std::map<std::string, long> options;
    std::map<std::string, long> calls;
    std::recursive_mutex deviceMutex;
    std::deque<Context> contexts;
    std::map<int, Context*> primary;
    std::atomic<bool> initialized{false};
    std::atomic<uint32_t> correlation{static_cast<uint32_t>(0xFFFFFF00)};  // it soon wraps around
    std::atomic<uint64_t> address{0x7000'0000'0000};
    Hooks hooks;
    const std::map<std::string, uint32_t> ids = {
        {"cuCtxSynchronize", 17},         {"cuModuleLoadData", 19},     {"cuStreamSynchronize", 126},
        {"cuMemsetD8Async", 216},         {"cuMemAlloc_v2", 243},       {"cuMemFree_v2", 245},
        {"cuArrayCreate_v2", 272},        {"cuMemcpyHtoD_v2", 276},     {"cuMemcpyDtoH_v2", 278},
        {"cuMemcpyDtoDAsync_v2", 281},    {"cuLaunchKernel", 307},      {"cuMemcpyPeerAsync", 319},
        {"cuMemAllocManaged", 371},       {"cuLaunchKernel_ptsz", 442}, {"cuStreamEndCapture", 497},
        {"cuStreamBeginCapture_v2", 539}, {"cuGraphLaunch", 514},       {"cuLaunchKernelEx", 652},
        {"cudaLaunchKernel_v7000", 211}};
};

State& state() {
    static auto* const instance = new State;
    return *instance;
}

thread_local std::vector<Context*> contextStack;
thread_local uint32_t correlationOfCall = 0;
thread_local bool inRuntimeCall = false;

uint64_t word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

uint32_t domainOf(const std::string& function) { return function.rfind("cuda", 0) == 0 ? 2 : 1; }

int traced(const char* function, const void* parameters, const char* symbol, const std::function<int()>& body) {
    Context* context = currentContext();
    const uint32_t outer = correlationOfCall;
    if (!inRuntimeCall) correlationOfCall = ++state().correlation;
    int result = 0;
    uint64_t scratch = 0;
    CallbackData data{0,
                      function,
                      parameters,
                      &result,
                      option("nullSymbols") != 0 ? nullptr : symbol,
                      context,
                      context != nullptr ? context->id : 0,
                      &scratch,
                      correlationOfCall};
    const auto announce = [&] {
        if (const auto callback = hooks().callback.load())
            callback(domainOf(function), state().ids.at(function), &data);
    };
    announce();
    result = context == nullptr ? 201 : called(function);
    if (result == 0) result = body();
    data.site = 1;
    announce();
    correlationOfCall = outer;
    return result;
}

int traced(const char* function, Words parameters, const std::function<int()>& body) {
    return traced(function, parameters.begin(), nullptr, body);
}

Stream& streamOf(Stream* handle) {
    const Lock lock(deviceMutex());
    return word(handle) > 2 ? *handle : currentContext()->streams[word(handle) / 2];
}

// Returns whether the stream is idle.
bool run(Stream& stream) {
    const Lock lock(deviceMutex());
    for (; !stream.queued.empty(); stream.queued.pop_front()) {
        Command& command = *stream.queued.front();
        if (command.gate != nullptr && *command.gate == 0) return false;
        const uint64_t nanos = command.kind == 10 ? 2000ULL * command.grid[0] * command.grid[1] * command.grid[2] : 500;
        command.start = std::max(stream.freeAt, realTime());
        command.end = stream.freeAt = command.start + nanos;
        stream.busyNanos += nanos;
    }
    return true;
}

int waitFor(Stream& stream) {
    while (!run(stream)) usleep(200);
    return 0;
}

int enqueue(Stream* handle, Command command) {
    Stream& stream = streamOf(handle);
    command.context = stream.context;
    command.stream = stream.id;
    command.correlation = correlationOfCall;
    const auto queued = std::make_shared<Command>(command);
    {
        const Lock lock(deviceMutex());
        if (stream.capture != nullptr) {
            stream.capture->push_back(command);
            return 0;
        }
        stream.queued.push_back(queued);
    }
    if (const auto count = hooks().count.load(); count != nullptr && command.kind == 10) count(command);
    if (const auto trace = hooks().trace.load(); trace != nullptr && command.kind != 0) trace(queued);
    return 0;
}

int move(Stream* stream, uint32_t kind, uint8_t direction, uint64_t bytes) {
    Command command;
    command.kind = kind;
    command.direction = static_cast<uint8_t>(option("direction", direction));
    command.bytes = bytes;
    return bytes == 0 ? 0 : enqueue(stream, command);
}

struct Config {
    uint32_t grid[3], block[3], sharedBytes;
    Stream* stream;
};

int launch(const char* kernel, const Config& config, Stream* stream) {
    if (config.block[0] > 1024) return 1;
    Command command;
    command.kind = 10;
    command.name = kernel;
    std::memcpy(command.grid, config.grid, sizeof config.grid);
    std::memcpy(command.block, config.block, sizeof config.block);
    command.sharedBytes = config.sharedBytes;
    return enqueue(stream, command);
}

int launchTraced(const char* function, const char* kernel, const Config& config, Stream* stream) {
    const struct {
        const char* kernel;
        Config config;
    } parameters{kernel, config};
    return traced(function, &parameters, kernel, [&] { return launch(kernel, config, stream); });
}

Context* newContext(int device) {
    const Lock lock(deviceMutex());
    auto& contexts = state().contexts;
    Context& context = contexts.emplace_back(Context{static_cast<uint32_t>(contexts.size() + 1), device, false, {}});
    context.streams.resize(2);
    for (Stream& stream : context.streams) stream.context = &context;
    context.streams[0].id = 7;
    context.streams[1].id = 8;
    return &context;
}

int allocate(const char* function, uint64_t* address, size_t bytes) {
    return traced(function, {word(address), bytes, 1}, [&] {
        *address = state().address += 1 << 20;
        return 0;
    });
}

}  // namespace

long option(const std::string& name, long absent) {
    const std::lock_guard lock(state().optionMutex);
    const auto found = state().options.find(name);
    return found == state().options.end() ? absent : found->second;
}

int called(const std::string& function) {
    const long failure = option("fail." + function);
    const std::lock_guard lock(state().optionMutex);
    state().calls[function]++;
    return static_cast<int>(failure);
}

void violation(const std::string& what) {
    std::fprintf(stderr, "fake CUDA: %s\n", what.c_str());
    std::abort();
}

bool isInitialized() { return state().initialized; }

uint64_t realTime() {
    timespec time{};
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * 1'000'000'000ULL + time.tv_nsec;
}

std::recursive_mutex& deviceMutex() { return state().deviceMutex; }

void letDeviceRun() {
    if (option("lazy") != 0) return;
    const Lock lock(deviceMutex());
    for (Context& context : state().contexts) {
        for (Stream& stream : context.streams) run(stream);
    }
}

Context* currentContext() { return contextStack.empty() ? nullptr : contextStack.back(); }

Hooks& hooks() { return state().hooks; }

const char* callbackName(uint32_t domain, uint32_t id) {
    for (const auto& [name, number] : state().ids) {
        if (number == id && domainOf(name) == domain) return name.c_str();
    }
    return nullptr;
}

extern "C" {

int cuInit(unsigned) {
    const int result = called("cuInit");
    if (result == 0) state().initialized = true;
    return result;
}

int cuDriverGetVersion(int* version) { return *version = static_cast<int>(option("driver", 13000)), 0; }
int cuDeviceGetCount(int* count) { return *count = static_cast<int>(option("devices", 2)), 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char* name, int size, int) { return std::snprintf(name, size, "Fake GPU"), 0; }

int cuDevicePrimaryCtxRetain(Context** context, int device) {
    const Lock lock(deviceMutex());
    Context*& primary = state().primary[device];
    if (primary == nullptr) primary = newContext(device);
    return *context = primary, 0;
}

int cuCtxPushCurrent_v2(Context* context) {
    const Lock lock(deviceMutex());
    if (context == nullptr || context->isDestroyed) violation("a destroyed context was used");
    return contextStack.push_back(context), 0;
}

int cuCtxPopCurrent_v2(Context** context) {
    *context = currentContext();
    return contextStack.pop_back(), 0;
}

int cuCtxSetCurrent(Context* context) {
    if (!contextStack.empty()) contextStack.pop_back();
    return context == nullptr ? 0 : cuCtxPushCurrent_v2(context);
}

int cuCtxCreate_v2(Context** context, unsigned, int device) {
    return cuCtxPushCurrent_v2(*context = newContext(device));
}

int cuCtxDestroy_v2(Context* context) {
    const void* resource[3] = {context};
    if (const auto callback = hooks().callback.load()) callback(3, 2, static_cast<const void*>(resource));
    const Lock lock(deviceMutex());
    for (Stream& stream : context->streams) run(stream);
    context->isDestroyed = true;
    if (currentContext() == context) contextStack.pop_back();
    return 0;
}

int cuCtxGetDevice(int* device) { return currentContext() == nullptr ? 201 : (*device = currentContext()->device, 0); }

int cuCtxSynchronize() {
    return traced("cuCtxSynchronize", nullptr, nullptr, [] {
        std::vector<Stream*> streams;
        {
            const Lock lock(deviceMutex());
            for (Stream& stream : currentContext()->streams) {
                stream.captureIsInvalid |= stream.capture != nullptr;
                streams.push_back(&stream);
            }
        }
        for (Stream* stream : streams) waitFor(*stream);
        return 0;
    });
}

int cuStreamCreate(Stream** stream, unsigned) {
    const Lock lock(deviceMutex());
    *stream = &currentContext()->streams.emplace_back();
    (*stream)->context = currentContext();
    return (*stream)->id = 10 + currentContext()->streams.size(), 0;
}

int cuStreamGetCtx(Stream* stream, Context** context) { return *context = streamOf(stream).context, 0; }

int cuStreamSynchronize(Stream* stream) {
    return traced("cuStreamSynchronize", {word(stream)}, [&] { return waitFor(streamOf(stream)); });
}

int cuStreamWaitValue32_v2(Stream* stream, const uint32_t* address, uint32_t, unsigned) {
    Command wait;
    wait.gate = address;
    return enqueue(stream, wait);
}

int cuStreamIsCapturing(Stream* stream, int* status) {
    const Lock lock(deviceMutex());
    *status = streamOf(stream).capture != nullptr ? 1 : 0;
    for (const Stream& other : currentContext()->streams) {
        if (stream == nullptr && other.capture != nullptr && option("nonBlocking") == 0) return 906;
    }
    return 0;
}

int cuStreamBeginCapture_v2(Stream* stream, int) {
    return traced("cuStreamBeginCapture_v2", {word(stream), 0}, [&] {
        const Lock lock(deviceMutex());
        streamOf(stream).capture = new std::vector<Command>;
        return streamOf(stream).captureIsInvalid = false, 0;
    });
}

int cuStreamEndCapture(Stream* stream, std::vector<Command>** graph) {
    return traced("cuStreamEndCapture", {word(stream), 0}, [&] {
        const Lock lock(deviceMutex());
        *graph = std::exchange(streamOf(stream).capture, nullptr);
        return streamOf(stream).captureIsInvalid ? 901 : 0;
    });
}

int cuGraphInstantiateWithFlags(void** executable, void* graph, uint64_t) { return *executable = graph, 0; }

int cuGraphLaunch(const std::vector<Command>* graph, Stream* stream) {
    return traced("cuGraphLaunch", {word(graph), word(stream)}, [&] {
        for (const Command& node : *graph) enqueue(stream, node);
        return 0;
    });
}

int cuModuleLoadData(void** module, const void* image) {
    return traced("cuModuleLoadData", {0, word(image)}, [&] { return *module = &state(), 0; });
}

int cuModuleGetFunction(char** kernel, void*, const char* name) { return *kernel = strdup(name), 0; }

int cuFuncGetAttribute(int* value, int attribute, void*) { return *value = attribute == 4 ? 24 : 128, 0; }

int cuLaunchKernel(const char* kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned sharedBytes, Stream* stream, void**, void**) {
    return launchTraced("cuLaunchKernel", kernel, {{gx, gy, gz}, {bx, by, bz}, sharedBytes, stream}, stream);
}

int cuLaunchKernelEx(const Config* config, const char* kernel, void**, void**) {
    const uint64_t parameters[] = {word(config), word(kernel), 0, 0};
    return traced("cuLaunchKernelEx", parameters, kernel, [&] { return launch(kernel, *config, config->stream); });
}

int cuMemAlloc_v2(uint64_t* address, size_t bytes) { return allocate("cuMemAlloc_v2", address, bytes); }
int cuMemAllocManaged(uint64_t* address, size_t bytes, unsigned) {
    return allocate("cuMemAllocManaged", address, bytes);
}
int cuArrayCreate_v2(uint64_t* array, const void*) { return allocate("cuArrayCreate_v2", array, 0); }
int cuMemHostAlloc(void** address, size_t bytes, unsigned) { return *address = calloc(bytes, 1), 0; }
int cuMemHostGetDevicePointer_v2(void** address, void* host, unsigned) { return *address = host, 0; }

int cuMemFree_v2(uint64_t address) {
    return traced("cuMemFree_v2", {address}, [] { return 0; });
}

int cuMemcpyHtoD_v2(uint64_t to, const void* from, size_t bytes) {
    return traced("cuMemcpyHtoD_v2", {to, word(from), bytes}, [&] { return move(nullptr, 1, 1, bytes); });
}

int cuMemcpyDtoH_v2(void* to, uint64_t from, size_t bytes) {
    return traced("cuMemcpyDtoH_v2", {word(to), from, bytes},
                  [&] { return move(nullptr, 1, 2, bytes) + waitFor(streamOf(nullptr)); });
}

int cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t bytes, Stream* stream) {
    return traced("cuMemcpyDtoDAsync_v2", {to, from, bytes, word(stream)}, [&] { return move(stream, 1, 8, bytes); });
}

// Without peer access, a copy goes through the host.
int cuMemcpyPeerAsync(uint64_t to, Context*, uint64_t from, Context*, size_t bytes, Stream* stream) {
    return traced("cuMemcpyPeerAsync", {to, 0, from, 0, bytes, word(stream)}, [&] {
        return option("noPeerAccess") != 0 ? move(stream, 1, 2, bytes) + move(stream, 1, 1, bytes)
                                           : move(stream, 22, 10, bytes);
    });
}

int cuMemsetD8Async(uint64_t to, uint8_t value, size_t bytes, Stream* stream) {
    return traced("cuMemsetD8Async", {to, value, bytes, word(stream)}, [&] { return move(stream, 2, 0, bytes); });
}

int cuEventCreate(uint64_t** event, unsigned) { return *event = new uint64_t, 0; }
int cuEventRecord(uint64_t* event, Stream* stream) {
    return waitFor(streamOf(stream)), *event = streamOf(stream).busyNanos, 0;
}

int cuEventElapsedTime(float* millis, const uint64_t* from, const uint64_t* to) {
    return *millis = static_cast<float>(*to - *from) / 1e6F, 0;
}

// The rest is for tests alone.

int fakeSet(const char* name, int value) {
    const std::lock_guard lock(state().optionMutex);
    return state().options[name] = value, 0;
}

int fakeUnset(const char* name) {
    const std::lock_guard lock(state().optionMutex);
    return state().options.erase(name), 0;
}

int fakeCalls(const char* function) {
    const std::lock_guard lock(state().optionMutex);
    return static_cast<int>(state().calls[function]);
}

// As the runtime does it when built for per-thread default streams.
int fakeRuntimeLaunch(const char* kernel) {
    return traced("cudaLaunchKernel_v7000", &kernel, kernel, [&] {
        inRuntimeCall = true;
        const int result = launchTraced("cuLaunchKernel_ptsz", kernel, {{1, 1, 1}, {64, 1, 1}, 0, nullptr},
                                        &currentContext()->streams[1]);
        inRuntimeCall = false;
        return result;
    });
}

// As a function of a later CUDA version might.
int fakeUnannouncedLaunch(const char* kernel) {
    correlationOfCall = ++state().correlation;
    return launch(kernel, {{1, 1, 1}, {64, 1, 1}, 0, nullptr}, nullptr);
}

int fakeReportError(uint32_t severity, const char* message) {
    const struct {
        int result;
        const char* message;
    } data{999, message};
    return hooks().callback.load()(6, severity, &data), 0;
}

// Launches a graph whose records are those of a gpuprof.cuptiDump file.
int fakeReplay(const char* path) {
    std::ifstream file(path);
    std::vector<Command> graph;
    std::string line;
    if (!std::getline(file, line)) return 301;
    while (std::getline(file, line) && line != "truncated") {
        Command& command = graph.emplace_back();
        const size_t digits = std::min(line.find(' '), line.size());
        for (size_t i = 0; i < digits; i += 2) command.replayed.push_back(std::stoi(line.substr(i, 2), nullptr, 16));
        command.kind = command.replayed.at(0);
        command.name = line.substr(std::min(digits + 1, line.size()));
    }
    return cuGraphLaunch(&graph, nullptr);
}

}  // extern "C"
}  // namespace fake
