// What a thread has lately looked up. It spares a launch two locks, which all launching threads would share.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace gpuprof::opencl {

// There is one cache for each type of handle, so make only one of each.
template <class Handle, class Value>
class RecentHandles {
public:
    // What `lookUp` gives is remembered unless it converts to false.
    template <class LookUp>
    Value find(Handle handle, const LookUp& lookUp) const {
        thread_local std::array<Entry, 16> entries{};
        // Handles are addresses, whose low bits are alike.
        Entry& entry = entries[reinterpret_cast<uintptr_t>(handle) * 0x9E3779B97F4A7C15 >> 60];
        const uint64_t generation = generation_;
        if (entry.handle == handle && entry.generation == generation) return entry.value;
        const Value value = lookUp();
        if (value) entry = {handle, generation, value};
        return value;
    }

    // Call once a handle has gone, before it can be reused.
    void forgetAll() { generation_++; }

private:
    struct Entry {
        Handle handle;
        uint64_t generation;
        Value value;
    };

    std::atomic<uint64_t> generation_{1};
};

}  // namespace gpuprof::opencl
