// An OpenCL driver that takes its process down as soon as it is loaded.
#include <sys/prctl.h>

#include <cstdlib>

namespace {

[[gnu::constructor]] void crash() {
    prctl(PR_SET_DUMPABLE, 0);  // leaves no core file
    std::abort();
}

}  // namespace
