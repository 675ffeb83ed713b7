// Finds the oldest unsettled work of some recordings, for Backend::waitingFor.
#pragma once

#include <optional>
#include <string>

#include "common/names.h"
#include "common/record.h"

namespace gpuprof {

class OldestWork {
public:
    explicit OldestWork(uint64_t recordings) : recordings_(recordings) {}

    // Returns whether it is the oldest so far.
    bool consider(const Record& work) {
        if ((work.recordings & recordings_) == 0 || (oldest_ && oldest_->sequence <= work.sequence)) return false;
        oldest_ = work;
        return true;
    }

    const std::optional<Record>& record() const { return oldest_; }
    // Empty if there is none, whatever the remark.
    std::string describe(const std::string& remark = "") const {
        return oldest_ ? describeWork(*oldest_) + remark : "";
    }

private:
    uint64_t recordings_;
    std::optional<Record> oldest_;
};

}  // namespace gpuprof
