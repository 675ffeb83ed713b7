// The application's command queues, and what it believes about them.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "common/support.h"
#include "opencl/queue.h"
#include "opencl/recent_handles.h"

namespace gpuprof::opencl {

// Kept for a queue on which the layer switched profiling on.
struct Disguise {
    std::vector<cl_queue_properties> ownProperties;  // the list that the application gave, if any
};

class Queues {
public:
    void add(const Dispatch& cl, cl_command_queue handle, std::optional<Disguise> disguise);
    void retain(cl_command_queue handle);
    // Returns true if this was the last reference, which has then been released.
    bool release(cl_command_queue handle);

    // Null for a handle that is no queue. Valid while the application holds the queue.
    Queue* find(const Dispatch& cl, cl_command_queue handle) noexcept {
        return recent_.find(handle, [&] { return lookUp(cl, handle); });
    }
    // Those with unsettled commands, released ones included.
    std::vector<std::shared_ptr<Queue>> busy();

    std::optional<Disguise> disguiseOf(cl_command_queue handle);
    void dropDisguise(cl_command_queue handle);

private:
    struct Entry {
        std::shared_ptr<Queue> queue;
        uint64_t references;
    };

    Queue* lookUp(const Dispatch& cl, cl_command_queue handle) noexcept;
    Queue* insert(const Dispatch& cl, cl_command_queue handle, bool adopted);
    void retire(std::unordered_map<cl_command_queue, Entry>::iterator entry);

    RecentHandles<cl_command_queue, Queue*> recent_;
    std::mutex mutex_;
    std::unordered_map<cl_command_queue, Entry> live_;
    std::vector<std::shared_ptr<Queue>> released_;
    // Events outlive their queue, so disguises do too, until many more queues have gone.
    std::unordered_map<cl_command_queue, Disguise> disguises_;
    std::deque<cl_command_queue> oldDisguises_;
};

inline Queues& queues() { return immortal<Queues>(); }

}  // namespace gpuprof::opencl
