// The memory that the application holds. It counts the application's references itself, because a
// driver frees memory later, when the commands that use it have ended.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "common/record.h"
#include "common/support.h"

namespace gpuprof::opencl {

struct Allocation {
    const void* handle;
    uint64_t bytes;
    NameId device;
};

class Allocations {
public:
    void add(const Allocation& allocation, bool isSvm);
    // A sub-buffer, or an image over a buffer: no memory of its own, but it keeps the parent's.
    void addView(const void* view, const void* parent);
    void retain(const void* handle);
    // Returns the memory that this gave up, if any.
    std::optional<Allocation> release(const void* handle);
    bool isSvm(const void* address);

private:
    struct Entry {
        Allocation allocation;
        const void* parent;
        uint64_t references;
        bool isSvm;
    };

    std::mutex mutex_;
    std::map<const void*, Entry> entries_;
};

inline Allocations& allocations() { return immortal<Allocations>(); }

}  // namespace gpuprof::opencl
