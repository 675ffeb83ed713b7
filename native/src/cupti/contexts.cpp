#include "cupti/contexts.h"

#include <algorithm>

#include "cupti/pocl_calls.h"

namespace gpuprof::cupti {
namespace {

// By then our wait is inside the driver, past its check for captures.
constexpr std::chrono::milliseconds kTimeToEnterDriver(200);
constexpr std::chrono::seconds kPatienceAtDestroy(30);

// Every thread has the same handle for its own stream.
const void* keyOf(Stream stream) {
    thread_local char ownStream;
    return reinterpret_cast<uintptr_t>(stream) == kPerThreadStream ? static_cast<void*>(&ownStream) : stream;
}

}  // namespace

const Device* Contexts::use(Context context, uint32_t id) {
    if (context == nullptr) return nullptr;
    std::unique_lock lock(mutex_);
    if (const auto known = known_.find(context); known != known_.end()) return known->second.device;
    lock.unlock();
    lookForPocl();
    const OwnCalls own;
    int handle = 0;
    if (driver().cuCtxGetDevice(&handle) != 0) return nullptr;
    const auto& devices = driver().devices;
    const auto device = std::find_if(devices.begin(), devices.end(), [&](auto& each) { return each.handle == handle; });
    lock.lock();
    return (known_[context] = {id, device == devices.end() ? nullptr : &*device}).device;
}

Context Contexts::ownerOf(Stream stream, Context current) {
    std::unique_lock lock(mutex_);
    if (stream == nullptr || known_.size() == known_.count(current)) return current;
    lock.unlock();
    const OwnCalls own;
    Context owner = nullptr;
    if (driver().cuStreamGetCtx(stream, &owner) != 0) return current;
    lock.lock();
    return known_.count(owner) != 0 ? owner : current;
}

bool Contexts::knows(uint32_t id) {
    const std::lock_guard lock(mutex_);
    return std::any_of(known_.begin(), known_.end(), [&](const auto& each) { return each.second.id == id; });
}

void Contexts::destroying(Context context) {
    std::unique_lock lock(mutex_);
    known_.erase(context);
    for (auto capture = captures_.begin(); capture != captures_.end();) {
        capture = capture->second == context ? captures_.erase(capture) : std::next(capture);
    }
    waitEnded_.wait_for(lock, kPatienceAtDestroy, [&] { return waitingFor_ != context; });
}

void Contexts::beginCapture(Context context, Stream stream) {
    std::unique_lock lock(mutex_);
    captures_.emplace(keyOf(stream), context);
    waitEnded_.wait_until(lock, waitingSince_ + kTimeToEnterDriver, [&] { return waitingFor_ == nullptr; });
}

void Contexts::endCapture(Stream stream) {
    const std::lock_guard lock(mutex_);
    if (const auto capture = captures_.find(keyOf(stream)); capture != captures_.end()) {
        captures_.erase(capture);
    } else {
        hasEarlierCapture_ = false;
    }
}

void Contexts::destroyingStream(Stream stream) {
    const std::lock_guard lock(mutex_);
    captures_.erase(keyOf(stream));
}

bool Contexts::captures(Stream stream) {
    if (stream == nullptr) return false;
    const OwnCalls own;
    int state = 0;
    if (driver().cuStreamIsCapturing(stream, &state) != 0 || state == 0) return false;
    const std::lock_guard lock(mutex_);
    hasEarlierCapture_ |= captures_.empty();
    return true;
}

bool Contexts::anyCapture() {
    const std::lock_guard lock(mutex_);
    return hasEarlierCapture_ || !captures_.empty();
}

std::optional<Status> Contexts::synchronize(Context context) {
    std::unique_lock lock(mutex_);
    if (known_.count(context) == 0) return 0;  // destroyed, and its work with it
    if (hasEarlierCapture_ || !captures_.empty()) return std::nullopt;
    waitingFor_ = context;
    waitingSince_ = std::chrono::steady_clock::now();
    lock.unlock();
    std::optional<Status> result;
    {
        const CurrentContext current(context);
        int state = 0;
        // Asking about the legacy stream reveals a capture on any blocking stream, and leaves it intact.
        if (current.status() != 0) {
            result = current.status();
        } else if (driver().cuStreamIsCapturing(nullptr, &state) != status::kCaptureImplicit) {
            result = driver().cuCtxSynchronize();
        }
    }
    lock.lock();
    waitingFor_ = nullptr;
    waitEnded_.notify_all();
    return result;
}

}  // namespace gpuprof::cupti
