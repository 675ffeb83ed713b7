#include "simulator/plugin.h"

#include "common/exit_gate.h"
#include "common/names.h"
#include "opencl/layer.h"

namespace gpuprof::simulator {

// Oclgrind never sees our exceptions. A launch that we could not follow gets no counters.
template <class Work>
void Plugin::count(const Work& work) noexcept {
    if (!launch_) return;
    try {
        work(*launch_);
    } catch (...) {
        noteInternalFailure();
        launch_.reset();
    }
}

void Plugin::observe(Record* launch, const std::function<void()>& run) {
    groupsDone_ = 0;
    groups_ = 0;
    running_ = launch != nullptr && launch->kind == Kind::Kernel ? launch->sequence : 0;
    run();
    running_ = 0;
    if (supervision_ && supervision_->refusal()) {
        announceRefusal(supervision_->kernel(), supervision_->refusal()->what, launch_ ? *launch : Record{});
    }
    count([&](Launch& counted) {
        if (supervision_ && supervision_->refusal()) counted.found(*supervision_->refusal());
        counted.report(*launch);
    });
    supervision_.reset();
    launch_.reset();
}

void Plugin::attach(Ref context, const void* caller) {
    if (!attached_) {
        const std::string missing = oclgrind().bind(Library::containing(caller));
        if (!missing.empty()) {
            problem_ = intern(NameUse::Fixed, "This Oclgrind lacks symbols that the plugin needs (" + missing +
                                                  "). Use one that is linked to a shared LLVM, such as Debian's.");
            return;
        }
    }
    oclgrind().registerPlugin(context, this);
    attached_ = true;
}

// Oclgrind's check for uninitialised values keeps a counted, thread-local pool, which it makes only on
// the thread that created the context. Any other thread would crash without one.
void Plugin::prepareThread() const {
    if (checksUninitialised && attached_) oclgrind().useShadowPool(nullptr);
}

std::string Plugin::problem() const { return textOf(problem_); }

std::string Plugin::progressOf(const Record& launch) const {
    if (running_ != launch.sequence || groups_ == 0) return "";
    return std::to_string(groupsDone_) + " of " + std::to_string(groups_) + " work-groups simulated";
}

void Plugin::kernelBegin(Ref invocation) {
    shielded([&] { supervision_.emplace(oclgrind().functionRunBy(invocation)); });
    if (running_ == 0) return;
    const Size3 groups = oclgrind().groupCounts(invocation);
    groups_ = groups.x * groups.y * groups.z;
    shielded([&] { launch_.emplace(invocation, reportsErrors); });
}

void Plugin::instructionExecuted(Ref item, Ref instruction, const Value& result) {
    // Exit is about to destroy the interpreter's tables.
    if (processIsExiting()) parkUntilExit();
    if (supervision_) shielded([&] { supervision_->executed(item, instruction, result); });
    count([&](Launch& launch) { launch.executed(item, instruction); });
}

void Plugin::log(int type, const char* message) {
    constexpr int kWarning = 2;
    if (type < kWarning || !supervision_) return;
    shielded([&] {
        const KernelError error = parseKernelError(message);
        if (error.isFatal) return supervision_->refuse(error);
        count([&](Launch& launch) { launch.found(error); });
    });
}

void Plugin::atomicLoad(Ref memory, Ref item, int /*operation*/, size_t address, size_t size) {
    count([&](Launch& launch) { launch.accessedAtomically(item, memory, address, size); });
}

void Plugin::itemLoad(Ref memory, Ref item, size_t address, size_t size) {
    count([&](Launch& launch) { launch.accessed(item, memory, address, size, false); });
}

void Plugin::itemStore(Ref memory, Ref item, size_t address, size_t size, Ref /*data*/) {
    count([&](Launch& launch) { launch.accessed(item, memory, address, size, true); });
}

void Plugin::groupLoad(Ref memory, Ref /*group*/, size_t address, size_t size) {
    count([&](Launch& launch) { launch.copied(memory, address, size, false); });
}

void Plugin::groupStore(Ref memory, Ref /*group*/, size_t address, size_t size, Ref /*data*/) {
    count([&](Launch& launch) { launch.copied(memory, address, size, true); });
}

void Plugin::groupBarrier(Ref /*group*/, uint32_t flags) {
    constexpr uint32_t kLocalFence = 1;
    count([&](Launch& launch) { launch.passedBarrier((flags & kLocalFence) != 0); });
}

void Plugin::groupBegin(Ref group) {
    count([&](Launch& launch) { launch.groupBegins(group); });
}

void Plugin::groupComplete(Ref /*group*/) {
    count([](Launch& launch) { launch.groupEnds(); });
    groupsDone_++;
    groupsEverDone_++;
}

}  // namespace gpuprof::simulator

// Oclgrind calls these for each context. A child process that only inherited the variable stays unobserved.
GPUPROF_EXPORT void initializePlugins(const void* context) {
    using namespace gpuprof;
    const void* caller = __builtin_return_address(0);
    if (opencl::layerSettings().guard != nullptr) shielded([&] { simulator::plugin().attach(context, caller); });
}

GPUPROF_EXPORT void releasePlugins(const void* /*context*/) {}
