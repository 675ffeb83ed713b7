#include "common/stacks.h"

#include <doctest/doctest.h>

using namespace gpuprof;

TEST_CASE("stacks share their callers, can be walked, and stop growing at the limit") {
    Stacks table(4);
    int method = 0;
    const auto at = [&](int64_t location) { return Frame{&method, location}; };
    const StackId first = table.intern({at(3), at(2), at(1)});
    const StackId second = table.intern({at(4), at(2), at(1)});

    std::vector<int64_t> walked;
    for (StackId each = second; each != kNoStack; each = table.at(each).caller) {
        walked.push_back(table.at(each).top.location);
    }
    CHECK(walked == std::vector<int64_t>{4, 2, 1});
    CHECK(table.at(first).caller == table.at(second).caller);
    CHECK(table.intern({at(5), at(2), at(1)}) == kNoStack);
    CHECK(table.intern({at(3), at(2), at(1)}) == first);
    CHECK(table.intern({}) == kNoStack);
}
