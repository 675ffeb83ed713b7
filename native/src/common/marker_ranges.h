// The marks and ranges of a vendor's annotation library, such as NVTX.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "common/record.h"

namespace gpuprof {

class MarkerRanges {
public:
    static constexpr size_t kMostOpen = 65'536;

    // `library` is its name in messages.
    MarkerRanges(BackendId backend, const char* library) : backend_(backend), library_(library) {}

    // For calls that are seen as they happen. A range belongs to the recordings and the region of its start, and no
    // read waits for its end. While markers are off, pass kNoName, which spares the table of names.
    void mark(NameId name) noexcept;
    // Each thread nests its ranges in each domain. Both return the range's depth, and pop() -1 if none is open.
    int push(NameId name, uintptr_t domain = 0) noexcept;
    int pop(uintptr_t domain = 0) noexcept;
    // These may end on another thread.
    void start(NameId name, uint64_t id) noexcept;
    void stop(uint64_t id) noexcept;

    // For a vendor that tells of both ends later. Past the bound, values of markers fail.
    void keep(uint64_t id, const Record& range);
    std::optional<Record> take(uint64_t id);

private:
    Record begin(NameId name) const;
    void reportOverflow() const;

    const BackendId backend_;
    const char* const library_;
    std::mutex mutex_;
    std::unordered_map<uint64_t, Record> started_;
};

}  // namespace gpuprof
