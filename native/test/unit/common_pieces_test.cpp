// What several back ends share: marker ranges, live allocations and the clock offset.
#include <doctest/doctest.h>

#include <chrono>
#include <ostream>

#include "common/clock_offset.h"
#include "common/live_allocations.h"
#include "common/marker_ranges.h"
#include "recordings.h"

using namespace gpuprof;

namespace {

NameId name(const char* text) { return intern(NameUse::Fixed, text); }

}  // namespace

TEST_CASE("ranges nest in each domain, also round ones that began while nobody was recording") {
    MarkerRanges ranges(BackendId::Cupti, "NVTX");
    CHECK(ranges.push(kNoName) == 0);
    Recorded recorded(BackendId::Cupti);
    CHECK(ranges.push(name("outer")) == 1);
    CHECK(ranges.push(name("apart"), 7) == 0);
    CHECK(ranges.push(name("inner")) == 2);
    CHECK(recorded.outstanding() == 0);
    for (const int depth : {2, 1, 0, -1}) CHECK(ranges.pop() == depth);
    ranges.pop(7);

    std::string ended;
    for (const Record& each : recorded.records()) ended += std::string(textOf(each.name)) + " ";
    CHECK(ended == "inner outer apart ");
}

TEST_CASE("a range may end on another thread, and keeps the region of its start") {
    MarkerRanges ranges(BackendId::Rocprofiler, "ROCTx");
    Recorded recorded(BackendId::Rocprofiler);
    std::thread([&] {
        threadState().scope.region = name("start");
        ranges.start(name("range"), 1);
    }).join();
    ranges.stop(1);
    ranges.stop(1);

    REQUIRE(recorded.records().size() == 1);
    CHECK(recorded.records()[0].region == name("start"));
}

TEST_CASE("a range past the bound spoils markers, and drops no other") {
    MarkerRanges ranges(BackendId::Mspti, "mstx");
    Recorded recorded(BackendId::Mspti);
    for (uint64_t id = 0; id <= MarkerRanges::kMostOpen; id++) ranges.keep(id, {});

    REQUIRE(recorded.count(Kind::Problem) == 1);
    CHECK(annotation::concernOf(recorded.records()[0]) == Domain::Marker);
    CHECK(ranges.take(0).has_value());
}

TEST_CASE("an allocation past the bound spoils memory, since its release would look like a leak") {
    LiveAllocations live(2);
    Recorded recorded(BackendId::Cupti);
    const char context = 0;
    live.add(16, {BackendId::Cupti, kNoName, 100, 1, &context});
    live.add(32, {BackendId::Cupti, kNoName, 200, 2, nullptr});
    CHECK(recorded.records().empty());
    live.add(48, {BackendId::Cupti, kNoName, 300, 3, nullptr});

    REQUIRE(recorded.count(Kind::Problem) == 1);
    CHECK(annotation::concernOf(recorded.records()[0]) == Domain::Memory);
    const auto freed = live.takeAllOf(&context);
    REQUIRE(freed.size() == 1);
    CHECK(freed[0].releasedBy(kNoName).amount == 100);
    CHECK_FALSE(live.take(16).has_value());
    CHECK(live.take(32).has_value());
}

TEST_CASE("a clock offset comes from the quickest reading") {
    constexpr int64_t kLead = 1'000'000'000'000;
    int readings = 0;
    // All but the third are slow, and wrong by a whole lead.
    const int64_t offset = clockOffset([&] {
        if (++readings == 3) return now() + kLead;
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        return now() + 2 * kLead;
    });
    CHECK(std::abs(offset + kLead) < kLead / 10);
}
