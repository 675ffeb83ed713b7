// Whatever goes through the lane must come out as if it had been admitted and settled one by one.
#include <doctest/doctest.h>

#include <numeric>
#include <thread>

#include "recordings.h"

using namespace gpuprof;

namespace {

using Ids = std::vector<uint64_t>;

Ids upTo(uint64_t last) {
    Ids ids(last);
    std::iota(ids.begin(), ids.end(), 1);
    return ids;
}

// A submitting thread.
struct Owner {
    bool takeLane() {
        recorder.offerLane(BackendId::OpenCl, thread);
        return thread.laneTicket != 0;
    }

    Lane::Launch* enter() { return recorder.enterLane(thread); }

    // Returns how many of them the lane took.
    uint64_t launch(uint64_t times) {
        uint64_t inLane = 0;
        for (uint64_t i = 0; i < times; i++) {
            if (enter() != nullptr) {
                recorder.finishInLane();
                inLane++;
            } else {
                run(recorder);
            }
        }
        return inLane;
    }

    Recorder& recorder;
    ThreadState thread{};
};

struct InLane {
    InLane() {
        run(recorder);
        REQUIRE(owner.takeLane());
        REQUIRE(owner.launch(2) == 2);
    }

    Recorder recorder;
    int slot = open(recorder);
    Owner owner{recorder};
};

}  // namespace

TEST_CASE("a record from the lane has the launch's own fields, and the thread's") {
    Recorder recorder;
    const int slot = open(recorder, "activityLimit=1");
    Owner owner{recorder};
    owner.thread.id = 11;
    owner.thread.name = 12;
    owner.thread.scope = {13, 14, true, false};
    REQUIRE(owner.takeLane());
    const int64_t before = now();
    for (int i = 0; i < 2; i++) {
        Lane::Launch& launch = *owner.enter();
        launch = {launch.submitted, 100, 250, {1, 2, uint64_t{1} << 40}, {4, 5, 6}, 7, 8, 9, 10};
        recorder.finishInLane();
    }

    const DrainStatus status = drain(recorder, slot);
    REQUIRE(status.count == 2);
    const Record& first = status.records[0];
    const Record& last = status.records[1];
    CHECK(first.submitted >= before);
    CHECK(last.submitted == 0);  // past the limit, the clock is not read
    CHECK(last.sequence == first.sequence + 1);
    CHECK(last.correlation == last.sequence);
    CHECK(last.end - last.start == 150);
    CHECK(last.flags == (flag::kTimed | flag::kHasExternalId));
    CHECK(last.externalId == 14);
    CHECK(Ids(last.workItems, last.workItems + 3) == Ids{1, 2, uint64_t{1} << 40});
    CHECK(Ids(last.groupSize, last.groupSize + 3) == Ids{4, 5, 6});
    CHECK(Ids{last.name, last.detail, last.device, last.queue, last.thread, last.threadName, last.region} ==
          Ids{7, 8, 9, 10, 11, 12, 13});
    CHECK(status.outstanding == 0);
}

TEST_CASE("the lane is not offered where a launch needs a decision") {
    Recorder recorder;
    Owner owner{recorder};
    for (const char* option : {"firstLaunch=2", "lastLaunch=9", "launchId=1", "device=5", "filtersNames=1",
                               "callSites=1", "domains=2", "backends=2", "bufferBytes=168000"}) {
        const int slot = open(recorder, option);
        CHECK_MESSAGE(!owner.takeLane(), option);
        recorder.control(slot, Command::Release);
    }
    CHECK_FALSE(owner.takeLane());

    open(recorder);
    SUBCASE("two recordings") { open(recorder); }
    SUBCASE("a region that another thread assigned") { recorder.assignScope(1, Scope{}); }
    SUBCASE("an unrecorded thread") { owner.thread.scope.unrecorded = true; }
    SUBCASE("a traced call") { owner.thread.apiCall = 1; }
    SUBCASE("a number that was given back") {
        Record refused = launch();
        recorder.admit(refused);
        run(recorder);
        recorder.withdraw(refused);
    }
    CHECK_FALSE(owner.takeLane());
}

TEST_CASE_FIXTURE(InLane, "the lane stays open over a drain") {
    CHECK(launchIds(recorder, slot) == upTo(3));
    CHECK(owner.launch(2) == 2);
    CHECK(launchIds(recorder, slot) == Ids{4, 5});
}

TEST_CASE_FIXTURE(InLane, "any change closes the lane") {
    SUBCASE("other work") {
        run(recorder);
        CHECK(owner.launch(1) == 0);
        CHECK(launchIds(recorder, slot) == upTo(5));
    }
    SUBCASE("a second recording") {
        const int second = open(recorder, "firstLaunch=2");
        CHECK(owner.launch(3) == 0);
        CHECK(launchIds(recorder, slot) == upTo(6));
        CHECK(launchIds(recorder, second) == Ids{2, 3});
    }
    SUBCASE("a stop") {
        recorder.control(slot, Command::Stop);
        CHECK(owner.launch(1) == 0);
        CHECK(launchIds(recorder, slot) == upTo(3));
    }
    SUBCASE("a new owner") {
        Owner next{recorder};
        REQUIRE(next.takeLane());
        CHECK(owner.enter() == nullptr);
        CHECK(next.launch(1) == 1);
        CHECK(launchIds(recorder, slot) == upTo(4));
    }
}

TEST_CASE_FIXTURE(InLane, "an exclusive recording may use the lane, and leaves no gap") {
    const int inner = open(recorder, "exclusive=1");
    REQUIRE(owner.takeLane());
    CHECK(owner.launch(2) == 2);
    recorder.control(inner, Command::Stop);
    owner.launch(1);

    CHECK(launchIds(recorder, inner) == upTo(2));
    CHECK(launchIds(recorder, slot) == upTo(4));
}

TEST_CASE_FIXTURE(InLane, "a launch that is inside the driver keeps its place") {
    REQUIRE(owner.enter() != nullptr);

    SUBCASE("a read waits for it") {
        recorder.control(slot, Command::Cut);
        CHECK(drain(recorder, slot).awaited == 1);
        recorder.finishInLane();
        const DrainStatus status = drain(recorder, slot);
        CHECK(status.awaited == 0);
        CHECK(status.count == 1);
    }
    SUBCASE("nobody else gets the lane") {
        CHECK_FALSE(Owner{recorder}.takeLane());
        recorder.finishInLane();
        CHECK(launchIds(recorder, slot) == upTo(4));
    }
    SUBCASE("a launch from the driver's callback goes round it") {
        CHECK(owner.launch(1) == 0);
        recorder.finishInLane();
        CHECK(launchIds(recorder, slot) == Ids{1, 2, 3, 5, 4});
    }
    SUBCASE("it ends later") {
        const Record running = recorder.leaveLane();
        CHECK((running.flags & flag::kTimed) == 0);
        CHECK(drain(recorder, slot).outstanding == 1);
        recorder.settle(running);
        CHECK(launchIds(recorder, slot) == Ids{4});
    }
    SUBCASE("it is refused") {
        recorder.withdraw(recorder.leaveLane());
        REQUIRE(owner.takeLane());
        CHECK(owner.launch(1) == 1);
        CHECK(launchIds(recorder, slot) == upTo(4));
        CHECK(drain(recorder, slot).outstanding == 0);
    }
    SUBCASE("its slot is taken over") {
        recorder.control(slot, Command::Release);
        REQUIRE(open(recorder) == slot);
        recorder.finishInLane();
        const DrainStatus status = drain(recorder, slot);
        CHECK(status.count == 0);
        CHECK(status.outstanding == 0);
    }
}

TEST_CASE_FIXTURE(InLane, "without a drain, full lanes fill the buffer, and the rest is counted as lost") {
    uint64_t launches = 3 + Lane::kSize;
    CHECK(owner.launch(Lane::kSize) == Lane::kSize - 2);
    for (; launches < 100'000; launches += Lane::kSize) {
        REQUIRE(owner.takeLane());
        CHECK(owner.launch(Lane::kSize) == Lane::kSize);
    }

    const DrainStatus status = drain(recorder, slot);
    REQUIRE(status.count == 100'000);
    CHECK(status.records[99'999].launch == 100'000);
    CHECK(status.overflowed[0] == launches - 100'000);
}

TEST_CASE("threads that compete for the lane with reads and other recordings use each number once") {
    Recorder recorder;
    const int slot = open(recorder);
    std::atomic<int> working{3};
    std::atomic<uint64_t> inLane{0};
    std::vector<std::thread> threads(3);
    for (auto& thread : threads) {
        thread = std::thread([&] {
            Owner owner{recorder};
            for (int i = 0; i < 300; i++) {
                owner.takeLane();
                inLane += owner.launch(100);
                std::this_thread::yield();
            }
            working--;
        });
    }
    Ids ids;
    for (bool last = false; !last; std::this_thread::yield()) {
        last = working == 0;
        if (ids.size() % 3 == 1) recorder.control(open(recorder), Command::Release);
        if (ids.size() % 3 == 2) recorder.control(slot, Command::Cut);
        for (const uint64_t id : launchIds(recorder, slot)) ids.push_back(id);
    }
    for (auto& thread : threads) thread.join();

    std::sort(ids.begin(), ids.end());
    CHECK((ids == upTo(90'000)));
    CHECK(inLane > 0);
    CHECK(drain(recorder, slot).outstanding == 0);
}
