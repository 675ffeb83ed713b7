// Relates a vendor's clock to that of the records.
#pragma once

#include <cstdint>

#include "common/support.h"

namespace gpuprof {

// What to add to the other clock's nanoseconds to get now()'s. A pause between the two readings would shift every
// time, so the quickest of a few counts.
template <class ReadOther>
int64_t clockOffset(const ReadOther& readOther) {
    int64_t quickest = INT64_MAX;
    int64_t offset = 0;
    for (int attempt = 0; attempt < 5; attempt++) {
        const int64_t before = now();
        const auto other = static_cast<int64_t>(readOther());
        const int64_t took = now() - before;
        if (took >= quickest) continue;
        quickest = took;
        offset = before + took / 2 - other;
    }
    return offset;
}

}  // namespace gpuprof
