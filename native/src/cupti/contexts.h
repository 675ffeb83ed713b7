// The application's contexts and stream captures, and how to wait for a context without harming either.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>

#include "common/support.h"
#include "cupti/api.h"

namespace gpuprof::cupti {

class Contexts {
public:
    // Notes the calling thread's current context, and returns its device. Null if it has none.
    const Device* use(Context context, uint32_t id);
    // Work may go to a stream of another context than the current one.
    Context ownerOf(Stream stream, Context current);
    bool knows(uint32_t id);
    void destroying(Context context);

    // Before the driver sees the call; undo it with endCapture() if that fails.
    void beginCapture(Context context, Stream stream);
    void endCapture(Stream stream);
    void destroyingStream(Stream stream);
    // Whether work for this stream goes into a graph instead of to the device.
    bool captures(Stream stream);
    bool anyCapture();

    // Blocks until the context's work has ended, and returns the driver's status. Waiting would invalidate a
    // capture, so during one it returns nothing. One thread at a time.
    std::optional<Status> synchronize(Context context);

private:
    struct Known {
        uint32_t id;
        const Device* device;
    };

    std::mutex mutex_;
    std::condition_variable waitEnded_;
    std::map<Context, Known> known_;
    std::multimap<const void*, Context> captures_;
    bool hasEarlierCapture_ = false;  // one that began before we subscribed
    Context waitingFor_ = nullptr;
    std::chrono::steady_clock::time_point waitingSince_;
};

inline Contexts& contexts() { return immortal<Contexts>(); }

}  // namespace gpuprof::cupti
