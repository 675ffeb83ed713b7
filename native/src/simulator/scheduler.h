// Runs Oclgrind's commands one at a time, each only when it can run to its end.
//
// Left to itself, Oclgrind is not thread-safe even across contexts, recurses once for each queued
// command, spins while a user event is unset, and runs nothing until the application waits.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "common/exit_gate.h"
#include "common/oldest_work.h"
#include "common/record.h"
#include "common/support.h"
#include "opencl/dispatch.h"

namespace gpuprof::simulator {

// How a command relates to the others in an out-of-order queue.
enum class Ordering : uint8_t { Plain, Marker, Barrier };

class Scheduler {
public:
    // Every call into Oclgrind happens under one. It is recursive, for the application's callbacks.
    class Turn {
    public:
        Turn();

    private:
        friend class Scheduler;
        DriverPass pass_;
        std::unique_lock<std::recursive_mutex> lock_;
    };

    void start(const opencl::Dispatch& driver);
    const opencl::Dispatch& driver() const { return *driver_; }

    // The methods that take a Turn need it held.
    // Takes a reference of its own to the event, and settles the record when the command has run.
    void add(Turn& turn, cl_command_queue queue, cl_event event, std::vector<cl_event> waits, Ordering ordering,
             const Record* record);
    void userEventCreated(Turn& turn, cl_event event);
    void userEventSet(Turn& turn, cl_event event);
    void releasing(Turn& turn, cl_event event);
    bool hasEnded(Turn& turn, cl_event event) const;
    // These give the turn up while they wait for a user event.
    void waitFor(Turn& turn, cl_event event);
    void finish(Turn& turn, cl_command_queue queue);

    // Needs no turn, so it answers during a long kernel.
    OldestWork oldestOf(uint64_t recordings);

private:
    struct Command {
        uint64_t order;
        cl_event event;
        std::vector<cl_event> waits;
        Ordering ordering;
        bool isRecorded;
    };

    struct Queue {
        bool outOfOrder = false;
        std::deque<Command> commands;
    };

    bool isReady(const Command& command, bool isFirst) const;
    bool runOne();
    void run(cl_command_queue queue, const Command& command);
    void runUntil(Turn& turn, const std::function<bool()>& done);
    [[noreturn]] void work();

    const opencl::Dispatch* driver_ = nullptr;
    std::recursive_mutex mutex_;
    std::condition_variable_any changed_;
    std::unordered_map<cl_command_queue, Queue> queues_;
    std::unordered_map<cl_event, uint64_t> unfinished_;  // commands by order, and unset user events
    uint64_t lastOrder_ = 0;

    std::mutex recordsMutex_;
    std::map<uint64_t, Record> records_;  // by order
};

inline Scheduler& scheduler() { return immortal<Scheduler>(); }
inline const opencl::Dispatch& driver() { return scheduler().driver(); }

}  // namespace gpuprof::simulator
