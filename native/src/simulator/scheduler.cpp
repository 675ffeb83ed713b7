#include "simulator/scheduler.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "common/recorder.h"
#include "simulator/plugin.h"

namespace gpuprof::simulator {

// At exit the lock may belong to a parked kernel for good. Libraries release their objects then, on the
// exiting thread, which may enter because all others are kept out.
Scheduler::Turn::Turn() : lock_(scheduler().mutex_, std::defer_lock) {
    if (thisThreadIsExiting()) return;
    if (!pass_) parkUntilExit();
    pass_.suspendDuring([&] { lock_.lock(); });
    if (processIsExiting()) parkUntilExit();
    plugin().prepareThread();
}

void Scheduler::start(const opencl::Dispatch& driver) {
    driver_ = new opencl::Dispatch(driver);
    std::thread([this] { work(); }).detach();
}

// Like a real device, this gets on with the work while the application does something else.
void Scheduler::work() {
    pthread_setname_np(pthread_self(), "gpuprof-sim");
    for (;;) {
        shielded([&] {
            Turn turn;
            if (!runOne()) turn.pass_.suspendDuring([&] { changed_.wait(turn.lock_); });
        });
    }
}

void Scheduler::add(Turn& /*turn*/, cl_command_queue queue, cl_event event, std::vector<cl_event> waits,
                    Ordering ordering, const Record* record) {
    const auto [entry, isNew] = queues_.try_emplace(queue);
    if (isNew) {
        const auto properties =
            opencl::query<cl_command_queue_properties>(driver_->clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
        entry->second.outOfOrder = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    }
    // Releasing a queue for the last time would make Oclgrind drain it.
    driver_->clRetainCommandQueue(queue);
    driver_->clRetainEvent(event);
    unfinished_[event] = ++lastOrder_;
    entry->second.commands.push_back({lastOrder_, event, std::move(waits), ordering, record != nullptr});
    if (record != nullptr) {
        const std::lock_guard lock(recordsMutex_);
        records_[lastOrder_] = *record;
    }
    changed_.notify_all();
}

void Scheduler::userEventCreated(Turn& /*turn*/, cl_event event) { unfinished_[event] = 0; }

void Scheduler::userEventSet(Turn& /*turn*/, cl_event event) {
    unfinished_.erase(event);
    changed_.notify_all();
}

// Of the unfinished events only a user event can lose its last reference, and only if no command waits for it.
void Scheduler::releasing(Turn& turn, cl_event event) {
    if (hasEnded(turn, event)) return;
    if (opencl::query<cl_uint>(driver_->clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT) == 1) unfinished_.erase(event);
}

bool Scheduler::hasEnded(Turn& /*turn*/, cl_event event) const { return unfinished_.count(event) == 0; }

bool Scheduler::isReady(const Command& command, bool isFirst) const {
    if (command.ordering != Ordering::Plain && command.waits.empty()) return isFirst;
    return std::none_of(command.waits.begin(), command.waits.end(),
                        [&](cl_event wait) { return unfinished_.count(wait) > 0; });
}

// Takes the oldest command that is ready, so that runs repeat exactly.
bool Scheduler::runOne() {
    auto bestQueue = queues_.end();
    std::deque<Command>::iterator best;
    for (auto queue = queues_.begin(); queue != queues_.end(); ++queue) {
        auto& commands = queue->second.commands;
        for (auto command = commands.begin(); command != commands.end(); ++command) {
            if (isReady(*command, command == commands.begin())) {
                if (bestQueue == queues_.end() || command->order < best->order) {
                    bestQueue = queue;
                    best = command;
                }
                break;
            }
            if (!queue->second.outOfOrder || command->ordering == Ordering::Barrier) break;
        }
    }
    if (bestQueue == queues_.end()) return false;
    const Command command = std::move(*best);
    cl_command_queue queue = bestQueue->first;
    bestQueue->second.commands.erase(best);
    if (bestQueue->second.commands.empty()) queues_.erase(bestQueue);
    run(queue, command);
    return true;
}

void Scheduler::run(cl_command_queue queue, const Command& command) {
    Record record{};
    if (command.isRecorded) {
        const std::lock_guard lock(recordsMutex_);
        record = records_.at(command.order);
    }
    // Oclgrind calls the event's callbacks before it returns, and they must find it ended.
    unfinished_.erase(command.event);
    cl_int status = CL_SUCCESS;
    plugin().observe(command.isRecorded ? &record : nullptr,
                     [&] { status = driver_->clWaitForEvents(1, &command.event); });
    if (command.isRecorded) {
        if (status != CL_SUCCESS) record.flags |= flag::kFailed;
        record.status = status;
        recorder().settle(record);
        const std::lock_guard lock(recordsMutex_);
        records_.erase(command.order);
    }
    driver_->clReleaseEvent(command.event);
    driver_->clReleaseCommandQueue(queue);
    changed_.notify_all();
}

void Scheduler::runUntil(Turn& turn, const std::function<bool()>& done) {
    while (turn.lock_ && !done()) {
        if (runOne()) continue;
        turn.pass_.suspendDuring([&] { changed_.wait(turn.lock_); });
        if (processIsExiting()) parkUntilExit();
    }
}

void Scheduler::waitFor(Turn& turn, cl_event event) {
    runUntil(turn, [&] { return hasEnded(turn, event); });
}

void Scheduler::finish(Turn& turn, cl_command_queue queue) {
    const uint64_t last = lastOrder_;
    runUntil(turn, [&] {
        const auto found = queues_.find(queue);
        return found == queues_.end() || found->second.commands.front().order > last;
    });
}

OldestWork Scheduler::oldestOf(uint64_t recordings) {
    OldestWork oldest(recordings);
    const std::lock_guard lock(recordsMutex_);
    for (const auto& [order, record] : records_) oldest.consider(record);
    return oldest;
}

}  // namespace gpuprof::simulator
