// The Oclgrind plugin. Only one launch is simulated at a time, so one instance serves every context.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "common/record.h"
#include "common/support.h"
#include "simulator/launch.h"
#include "simulator/supervision.h"

namespace gpuprof::simulator {

class Plugin final : public PluginInterface {
public:
    // Runs a command. If it is a launch with a record, counts it and emits what was counted.
    void observe(Record* launch, const std::function<void()>& run);

    void attach(Ref context, const void* caller);
    // Why the plugin could not attach, or an empty text.
    std::string problem() const;
    bool isAttached() const { return attached_; }

    // Such as: 12 of 64 work-groups simulated. Empty unless this launch is being simulated.
    std::string progressOf(const Record& launch) const;
    uint64_t groupsEverDone() const { return groupsEverDone_; }

    // Call before this thread enters Oclgrind.
    void prepareThread() const;

    bool reportsErrors = true;
    bool checksUninitialised = false;

    void instructionExecuted(Ref item, Ref instruction, const Value& result) override;
    void kernelBegin(Ref invocation) override;
    void log(int type, const char* message) override;
    void atomicLoad(Ref memory, Ref item, int operation, size_t address, size_t size) override;
    void itemLoad(Ref memory, Ref item, size_t address, size_t size) override;
    void groupLoad(Ref memory, Ref group, size_t address, size_t size) override;
    void itemStore(Ref memory, Ref item, size_t address, size_t size, Ref data) override;
    void groupStore(Ref memory, Ref group, size_t address, size_t size, Ref data) override;
    void groupBarrier(Ref group, uint32_t flags) override;
    void groupBegin(Ref group) override;
    void groupComplete(Ref group) override;

private:
    template <class Work>
    void count(const Work& work) noexcept;

    std::optional<Supervision> supervision_;
    std::optional<Launch> launch_;  // only while it is recorded
    std::atomic<bool> attached_{false};
    std::atomic<NameId> problem_{0};
    std::atomic<uint64_t> running_{0};  // the sequence of the launch being counted
    std::atomic<uint64_t> groups_{0};
    std::atomic<uint64_t> groupsDone_{0};
    std::atomic<uint64_t> groupsEverDone_{0};
};

inline Plugin& plugin() { return immortal<Plugin>(); }

}  // namespace gpuprof::simulator
