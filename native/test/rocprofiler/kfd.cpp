// Preloaded, this gives the process an AMD driver: its sysfs folder, its device file, and descriptors of that file.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fake.h"

FAKE_EXPORT int access(const char* name, int type) noexcept {
    if (std::strcmp(name, "/sys/class/kfd/kfd/topology/nodes") == 0) return fake::quirk("no-topology") ? -1 : 0;
    if (std::strcmp(name, "/dev/kfd") == 0) return fake::quirk("no-access") ? -1 : 0;
    return static_cast<int>(syscall(SYS_faccessat, AT_FDCWD, name, type));
}

FAKE_EXPORT ssize_t readlink(const char* path, char* buf, size_t len) noexcept {
    constexpr char kStandIn[] = "/memfd:fake-kfd";
    const ssize_t length = syscall(SYS_readlinkat, AT_FDCWD, path, buf, len);
    if (length < static_cast<ssize_t>(sizeof kStandIn) || std::memcmp(buf, kStandIn, sizeof kStandIn - 1) != 0) {
        return length;
    }
    std::memset(buf, 0, length);
    return std::snprintf(buf, len, "/dev/kfd");
}
