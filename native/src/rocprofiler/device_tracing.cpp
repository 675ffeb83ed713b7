#include "rocprofiler/device_tracing.h"

#include <atomic>

#include "common/clock_offset.h"
#include "common/live_allocations.h"
#include "common/names.h"
#include "common/recorder.h"
#include "rocprofiler/api_tracing.h"
#include "rocprofiler/counting.h"
#include "rocprofiler/in_flight.h"
#include "rocprofiler/kernel_symbols.h"
#include "rocprofiler/opencl_overlap.h"
#include "rocprofiler/sdk.h"

namespace gpuprof::rocprofiler {
namespace {

constexpr int32_t kMostKinds = 64;

std::atomic<int64_t> sdkClockOffset{0};
std::atomic<Ticket> lastTicket{0};
int32_t allocationKind = 0;

int64_t onOurClock(uint64_t time) { return static_cast<int64_t>(time) + sdkClockOffset; }

// Internal correlation ids will not do: all the work of one API call, such as a graph launch, shares one.
int issueTicket(uint64_t, abi::Id, int32_t, int32_t, uint64_t, abi::UserData* external, void*) {
    external->value = ++lastTicket;
    return 0;
}

std::optional<Record> admitLaunch(const abi::Dispatch& dispatch) {
    if (!recorder().wants(Domain::Kernel)) return std::nullopt;
    const auto kernel = findKernel(dispatch.kernel);
    if (!kernel) {
        recorder().distrust(BackendId::Rocprofiler, Domain::Kernel,
                            "A kernel ran that rocprofiler-sdk never named, so its code was loaded before gpuprof "
                            "started or outside HSA's loader. Start a recording before the first GPU call.");
        return std::nullopt;
    }
    if (kernel->isRuntimeHelper || (kernel->isOpenCl && openClIsRecorded)) return std::nullopt;
    Record launch = newRecord(BackendId::Rocprofiler, Kind::Kernel, kernel->name);
    launch.registers = kernel->registers;
    launch.sharedBytes = dispatch.sharedBytes;
    launch.device = deviceOf(dispatch.agent);
    launch.queue = static_cast<uint32_t>(dispatch.queue);
    for (int axis = 0; axis < 3; axis++) {
        launch.workItems[axis] = dispatch.workItems[axis];
        launch.groupSize[axis] = dispatch.groupSize[axis];
    }
    return recorder().admit(launch) ? std::optional(launch) : std::nullopt;
}

void onDispatch(const Event& event) {
    const auto& dispatch = event.as<abi::Dispatch>();
    if (event.operation == abi::kComplete) {
        inFlight().ended(event.externalId, onOurClock(dispatch.start), onOurClock(dispatch.end));
    } else if (event.operation == abi::kEnqueue && event.phase == abi::kEnter) {
        const auto launch = admitLaunch(dispatch);
        counting().enqueuing(event.externalId, launch ? &*launch : nullptr);
        if (launch) inFlight().add(event.externalId, *launch, dispatch.id);
        noteSubmission();
    }
}

void onCopy(const Event& event) {
    const auto& copy = event.as<abi::Copy>();
    if (event.phase == abi::kExit) {
        return inFlight().ended(event.externalId, onOurClock(copy.start), onOurClock(copy.end));
    }
    const bool involvesGpu = event.operation >= abi::kHostToDevice && event.operation <= abi::kDeviceToDevice;
    if (!involvesGpu || !recorder().wants(Domain::Transfer) || belongsToOpenCl()) return;
    static const NameId name = intern(NameUse::Fixed, "hsa_amd_memory_async_copy");
    const Kind kind = event.operation == abi::kHostToDevice   ? Kind::ToDevice
                      : event.operation == abi::kDeviceToHost ? Kind::FromDevice
                                                              : Kind::WithinDevice;
    Record record = newRecord(BackendId::Rocprofiler, kind, name);
    record.amount = copy.bytes;
    record.device = deviceOf(record.kind == Kind::FromDevice ? copy.source : copy.destination);
    if (!recorder().admit(record)) return;
    inFlight().add(event.externalId, record);
    noteSubmission();
}

void reportInstant(Record record) {
    record.start = record.end = now();
    record.flags = flag::kTimed;
    recorder().report(record);
}

void onAllocation(const Event& event) {
    static auto* const live = new LiveAllocations;
    const auto& allocation = event.as<abi::Allocation>();
    const bool frees = event.operation == abi::kFree || event.operation == abi::kFreeVirtual;
    const bool allocates = event.operation == abi::kAllocate || event.operation == abi::kAllocateVirtual;
    if (frees && event.phase == abi::kEnter) {
        static const NameId name = intern(NameUse::Fixed, "hsa_amd_memory_pool_free");
        if (const auto freed = live->take(allocation.address)) reportInstant(freed->releasedBy(name));
    } else if (allocates && event.phase == abi::kExit) {
        static const NameId name = intern(NameUse::Fixed, "hsa_amd_memory_pool_allocate");
        Record record = newRecord(BackendId::Rocprofiler, Kind::Allocation, name);
        record.handle = allocation.address;
        record.device = deviceOf(allocation.agent);
        record.amount = allocation.bytes;
        if (allocation.address == 0 || record.device == kNoName || belongsToOpenCl()) return;
        live->add(allocation.address, LiveAllocations::Allocation::of(record));
        reportInstant(record);
    }
}

int32_t kindNamed(const char* wanted) {
    for (int32_t kind = 1; kind < kMostKinds; kind++) {
        const char* name = nullptr;
        uint64_t length = 0;
        if (call(sdk().kindName, kind, &name, &length) == 0 && endsWith(textOrEmpty(name), wanted)) return kind;
    }
    return 0;
}

}  // namespace

void traceDeviceWork(Context& context) {
    // Pushed ids would not do: they are refused on some threads, and leak from one thread into the others.
    const int32_t requests[] = {abi::kRequestForDispatch, abi::kRequestForCopy};
    context.check("setting up correlation ids",
                  call(sdk().serveIdRequests, context.id(), requests, std::size(requests), issueTicket, nullptr));
    context.trace(abi::kCodeObject, onCodeObject);
    context.trace(abi::kKernelDispatch, onDispatch);
    context.trace(abi::kMemoryCopy, onCopy);
    allocationKind = kindNamed("MEMORY_ALLOCATION");
    if (tracesAllocations()) context.trace(allocationKind, onAllocation);
}

bool tracesAllocations() { return allocationKind != 0; }

void alignClocks() {
    bool isRead = true;
    const int64_t offset = clockOffset([&] {
        uint64_t time = 0;
        isRead = call(sdk().timestamp, &time) == 0 && isRead;
        return time;
    });
    if (isRead) sdkClockOffset = offset;
}

}  // namespace gpuprof::rocprofiler
