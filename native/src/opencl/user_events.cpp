#include "opencl/user_events.h"

namespace gpuprof::opencl {

void UserEvents::created(cl_event event) {
    const std::lock_guard lock(mutex_);
    references_[event] = 1;
    anyUnset_ = true;
}

void UserEvents::set(cl_event event) {
    const std::lock_guard lock(mutex_);
    references_.erase(event);
    anyUnset_ = !references_.empty();
}

void UserEvents::retained(cl_event event) {
    if (!anyUnset_) return;
    const std::lock_guard lock(mutex_);
    if (const auto found = references_.find(event); found != references_.end()) found->second++;
}

void UserEvents::released(cl_event event) {
    if (!anyUnset_) return;
    const std::lock_guard lock(mutex_);
    const auto found = references_.find(event);
    if (found != references_.end() && --found->second == 0) references_.erase(found);
    anyUnset_ = !references_.empty();
}

}  // namespace gpuprof::opencl
