#include "common/thread_state.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/names.h"

namespace gpuprof {

void identifyThread(ThreadState& state) noexcept {
    state.id = static_cast<uint32_t>(syscall(SYS_gettid));
    char name[17] = {};
    prctl(PR_GET_NAME, name);
    state.name = intern(NameUse::Thread, name);
}

}  // namespace gpuprof
