// One recording's records on their way to Java, which reads one batch in place while the next fills.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "common/annotations.h"
#include "common/record.h"

namespace gpuprof {

class RecordBuffer {
public:
    using Losses = std::array<uint64_t, kDomainCount>;

    explicit RecordBuffer(size_t bytes) : capacity_(std::max<size_t>(1, bytes / sizeof(Record))) {}

    // Returns the copy. If the buffer holds its capacity and `spare` more, it counts a loss and returns null.
    Record* append(const Record& record, size_t spare) {
        const size_t limit = capacity_ + spare;
        if (filling_.size() >= limit) {
            countLoss(annotation::concernOf(record));
            return nullptr;
        }
        if (filling_.size() == filling_.capacity()) filling_.reserve(std::min(limit, filling_.size() * 2 + 64));
        return &filling_.emplace_back(record);
    }

    template <class Test>
    void removeIf(const Test& test) {
        filling_.erase(std::remove_if(filling_.begin(), filling_.end(), test), filling_.end());
    }

    // True once for each batch.
    bool hasJustFilledABatch() const { return filling_.size() == std::min(kBatch, capacity_ / 8 + 1); }

    // The records stay valid until the next call.
    const std::vector<Record>& take() {
        taken_.clear();
        taken_.swap(filling_);
        return taken_;
    }

    void countLoss(Domain domain) { losses_[static_cast<size_t>(domain)]++; }
    const Losses& losses() const { return losses_; }

private:
    // Batches this small stay in the cache, and spare a new recording the page faults of a large buffer.
    static constexpr size_t kBatch = 4096;

    const size_t capacity_;
    std::vector<Record> filling_;
    std::vector<Record> taken_;
    Losses losses_{};
};

}  // namespace gpuprof
