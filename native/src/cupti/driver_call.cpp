#include "cupti/driver_call.h"

#include "common/annotations.h"
#include "common/kernel_names.h"
#include "common/names.h"
#include "common/recorder.h"
#include "cupti/collector.h"
#include "cupti/contexts.h"
#include "cupti/pocl_calls.h"

namespace gpuprof::cupti {
namespace {

// Offsets among the parameters. Functions of one role share them.
constexpr size_t kSizeOfCommand = 16;
constexpr size_t kSizeOfMemory = 8;
constexpr size_t kFlagsOfMemory = 16;
constexpr size_t kPitch = 8;
constexpr size_t kRows = 24;

bool submitsWork(Role role) { return role >= Role::Launch && role <= Role::Fills; }

bool launchesOneKernel(Role role) { return role == Role::Launch || role == Role::LaunchEx; }

}  // namespace

DriverCall::DriverCall(const Function& function, const CallbackData& entry)
    : function_(&function), stream_(streamOf(function, entry.parameters)) {
    const Role role = function.role;
    if (role == Role::BeginCapture) contexts().beginCapture(entry.context, stream_);
    if (role >= Role::BeginCapture) return;
    if (!collector().isRunning()) {
        if (submitsWork(role)) ledger().ignoreThrough(entry.correlation);
        return;
    }
    if (contexts().captures(stream_)) return;
    device_ = contexts().use(entry.context, entry.contextId);
    const bool isHidden = pocl.isOnStack();
    if (isHidden && !submitsWork(role)) return;
    isRecorded_ = true;
    record_.backend = BackendId::Cupti;
    record_.name = function.name;
    record_.device = device_ != nullptr ? device_->key : kNoName;
    if (submitsWork(role)) submit(entry, isHidden);
    if (role == Role::Release) releasing_ = allocations().take(fieldAt<uint64_t>(entry.parameters, 0));
    if (role == Role::LoadModule) record_.start = now();
}

void DriverCall::submit(const CallbackData& data, bool isHidden) {
    const Role role = function_->role;
    Expect expect = Expect::AnyRecords;
    if (launchesOneKernel(role) && data.symbolName != nullptr) {
        record_.kind = Kind::Kernel;
        record_.name = kernelName(data.symbolName, kNameless);
        expect = Expect::OneRecord;
    } else if (launchesOneKernel(role) || role == Role::Graph) {
        record_.kind = Kind::Graph;
    } else {
        // The record tells a copy's direction. An empty command has none.
        record_.kind = role == Role::Copy || role == Role::Copies ? Kind::ToDevice : Kind::Fill;
        const bool isPlain = role == Role::Copy || role == Role::Fill;
        if (isPlain && fieldAt<size_t>(data.parameters, kSizeOfCommand) != 0) expect = Expect::OneRecord;
    }
    const bool wanted = !isHidden && recorder().admit(record_);

    if (domainOf(record_.kind) == Domain::Kernel && rangeProfiler().isWanted()) {
        hasTurn_ = rangeProfiler().takeTurn();
        try {
            if (wanted && record_.kind == Kind::Kernel && device_ != nullptr) {
                isCounted_ = rangeProfiler().start(hasTurn_, data.context, *device_, recorder().countersFor(record_));
            }
        } catch (const Refusal& refusal) {
            recorder().emit(annotation::notCounted(record_, refusal.what()));
        }
    }
    Context context = contexts().ownerOf(stream_, data.context);
    ticket_ = ledger().open(data.correlation, context, record_, isCounted_ ? Expect::Nothing : expect);
}

void DriverCall::submitted(const CallbackData& data, Status result) {
    if (isCounted_ && result == 0) {
        settleCounted(data);
    } else if (result == 0) {
        ledger().returned(ticket_);
    } else {
        if (isCounted_) rangeProfiler().abandon(data.context);
        ledger().cancel(ticket_);
    }
    if (hasTurn_) rangeProfiler().endTurn();
    if (record_.recordings == 0 || !recorder().capsBacklog() || contexts().anyCapture()) return;
    recorder().waitForRoom([] {
        collector().poll();
        if (ledger().isAwaited()) collector().requestBarrier();
    });
}

// It needs no activity record, because NVIDIA does not promise one, or only one, under replay.
void DriverCall::settleCounted(const CallbackData& data) {
    try {
        rangeProfiler().finish(data.context, record_);
    } catch (const Refusal& refusal) {
        recorder().emit(annotation::notCounted(record_, refusal.what()));
    }
    const OwnCalls own;
    void* const kernel = fieldAt<void*>(data.parameters, function_->role == Role::Launch ? 0 : sizeof(void*));
    int registers = 0;
    int sharedBytes = 0;
    if (driver().cuFuncGetAttribute(&sharedBytes, kStaticSharedAttribute, kernel) == 0) {
        driver().cuFuncGetAttribute(&registers, kRegistersAttribute, kernel);
    }
    describeShape(record_, launchConfigOf(*function_, data.parameters), registers, sharedBytes);
    record_.flags |= flag::kTimeWithheld;
    ledger().disown(ticket_);
    recorder().settle(record_);
}

void DriverCall::allocated(const CallbackData& data) {
    const void* parameters = data.parameters;
    record_.amount = function_->role == Role::AllocatePitched
                         ? *fieldAt<const size_t*>(parameters, kPitch) * fieldAt<size_t>(parameters, kRows)
                         : fieldAt<size_t>(parameters, kSizeOfMemory);
    const bool outlivesContext = function_->streamAt >= 0 || std::strcmp(textOf(function_->name), "cuMemCreate") == 0;
    reportAllocation(*fieldAt<const uint64_t*>(parameters, 0), outlivesContext ? nullptr : data.context, record_);
    // It moves between host and device without a copy that we could see.
    if (function_->role == Role::AllocateManaged) report(Kind::Map, record_.amount);
}

void DriverCall::report(Kind kind, uint64_t bytes) {
    record_.kind = kind;
    record_.amount = bytes;
    recorder().report(record_);
}

void DriverCall::exit(const CallbackData& data, Status result) {
    const Role role = function_->role;
    if (role == Role::BeginCapture && result != 0) contexts().endCapture(stream_);
    if (role == Role::EndCapture && result != status::kCaptureWrongThread) contexts().endCapture(stream_);
    if (role == Role::DestroyStream && result == 0) contexts().destroyingStream(stream_);
    if (function_->waits) recorder().noteHostWait();
    if (!isRecorded_) return;
    if (submitsWork(role)) submitted(data, result);
    if (releasing_ && result != 0) allocations().add(fieldAt<uint64_t>(data.parameters, 0), *releasing_);
    if (result != 0) return;
    switch (role) {
        case Role::Allocate:
        case Role::AllocatePitched:
        case Role::AllocateManaged:
            allocated(data);
            break;
        case Role::AllocateArray:
            recorder().distrust(BackendId::Cupti, Domain::Memory,
                                "A CUDA array was allocated, and the driver does not tell its size. Allocate it "
                                "outside the recording.");
            break;
        case Role::Release:
            if (releasing_) recorder().report(releasing_->releasedBy(function_->name));
            break;
        case Role::PinHostMemory:
            if ((fieldAt<uint32_t>(data.parameters, kFlagsOfMemory) & kMapsHostMemory) == 0) break;
            [[fallthrough]];
        case Role::Prefetch:
            report(Kind::Map, fieldAt<size_t>(data.parameters, kSizeOfMemory));
            break;
        case Role::LoadModule:
            record_.end = now();
            record_.flags |= flag::kTimed;
            report(Kind::Build, 0);
            break;
        default:
            break;
    }
}

}  // namespace gpuprof::cupti
