// Our place as CUPTI's one subscriber, and the callbacks that come with it.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "common/support.h"
#include "cupti/functions.h"

namespace gpuprof::cupti {

// Callbacks stay on once they are on: a call under way would otherwise lose its exit, and a capture go unseen.
class Subscription {
public:
    // These two throw a Refusal. After one from open(), call close().
    void open();
    void addAllFunctions();
    // Only to undo a failed start. CUPTI is never finalized, since that races with the application's threads.
    void close();

    std::string fatalError();

private:
    static void callback(void*, CallbackDomain domain, uint32_t id, const void* data) noexcept;
    void onCall(CallbackDomain domain, uint32_t id, const CallbackData& data);
    void onError(uint32_t id, const StateData& data);

    void* handle_ = nullptr;
    std::vector<Function> driverFunctions_;
    std::vector<Function> runtimeFunctions_;
    bool hasAllFunctions_ = false;
    std::mutex mutex_;
    std::string fatalError_;
};

inline Subscription& subscription() { return immortal<Subscription>(); }

}  // namespace gpuprof::cupti
