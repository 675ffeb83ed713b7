#include "common/api_call.h"

#include <utility>

#include "common/recorder.h"

namespace gpuprof {
namespace {

enum class Phase : uint8_t { Exit, Entry };

// Returns whether there was a listener.
bool tellListeners(Phase phase, const Record& call) noexcept {
    ThreadState& thread = threadState();
    if (thread.inListener) return false;
    std::vector<ApiListener> listeners;
    shielded([&] { listeners = recorder().listenersFor(call); });
    thread.inListener = true;
    for (const auto& [upcall, token] : listeners) {
        upcall(static_cast<int32_t>(phase), token, static_cast<int32_t>(call.name),
               static_cast<int64_t>(call.correlation), call.status);
    }
    thread.inListener = false;
    return !listeners.empty();
}

}  // namespace

ApiCall::ApiCall(BackendId backend, NameId function) noexcept : record_(newRecord(backend, Kind::ApiCall, function)) {
    ThreadState& thread = threadState();
    enclosingCall_ = std::exchange(thread.apiCall, 0);
    recorded_ = recorder().admit(record_);
    // The call may block for ever, or be the one whose listener is reading.
    if (recorded_) recorder().stopWaitingFor(record_);
    announced_ = record_.sequence != 0 && tellListeners(Phase::Entry, record_);
    thread.apiCall = record_.sequence;
    record_.start = now();
}

void ApiCall::exit(int32_t returnCode) noexcept {
    record_.end = now();
    record_.flags |= flag::kTimed;
    record_.status = returnCode;
    threadState().apiCall = enclosingCall_;
    if (recorded_) recorder().emit(record_);
    if (announced_) tellListeners(Phase::Exit, record_);
}

}  // namespace gpuprof
