#include "common/api_call.h"

#include <utility>

#include "common/recorder.h"

namespace gpuprof {

ApiCall::ApiCall(BackendId backend, NameId function) noexcept {
    ThreadState& thread = threadState();
    record_.kind = Kind::ApiCall;
    record_.backend = static_cast<uint8_t>(backend);
    record_.name = function;
    enclosingCall_ = std::exchange(thread.apiCall, 0);
    recorded_ = recorder().admit(record_);
    // A read must not wait for the call: it may block for ever, or be the one whose listener is reading.
    recorder().withdraw(record_);
    announced_ = record_.sequence != 0 && recorder().notifyListeners(CallPhase::Entry, record_);
    thread.apiCall = record_.sequence;
    record_.start = now();
}

void ApiCall::exit(int32_t returnCode) noexcept {
    record_.end = now();
    record_.flags |= flag::kTimed;
    record_.status = returnCode;
    threadState().apiCall = enclosingCall_;
    if (recorded_) recorder().emit(record_);
    if (announced_) recorder().notifyListeners(CallPhase::Exit, record_);
}

}  // namespace gpuprof
