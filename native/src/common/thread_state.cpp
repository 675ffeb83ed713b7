#include "common/thread_state.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/names.h"

namespace gpuprof {

ThreadState& threadState() noexcept {
    thread_local ThreadState state;
    if (state.id == 0) {
        state.id = static_cast<uint32_t>(syscall(SYS_gettid));
        char name[17] = {};
        prctl(PR_GET_NAME, name);
        state.name = intern(NameUse::Thread, name);
    }
    return state;
}

}  // namespace gpuprof
