#include "common/recorder.h"

#include <doctest/doctest.h>

#include <thread>
#include <utility>

#include "common/names.h"
#include "recordings.h"

using namespace gpuprof;

TEST_CASE("a refused launch gives back its number, even after a later one took the next") {
    Recorder recorder;
    const int slot = open(recorder, "firstLaunch=1\nlastLaunch=2");
    Record refused = launch();
    recorder.admit(refused);
    run(recorder);
    recorder.withdraw(refused);
    run(recorder);
    run(recorder);

    CHECK(launchIds(recorder, slot) == std::vector<uint64_t>{2, 1});
}

TEST_CASE("a read waits only for what was submitted before its cut") {
    Recorder recorder;
    const int slot = open(recorder);
    Record before = launch();
    Record after = launch();
    recorder.admit(before);
    recorder.control(slot, Command::Cut);
    recorder.admit(after);
    recorder.settle(before);

    const DrainStatus status = drain(recorder, slot);
    CHECK(status.awaited == 0);
    CHECK(status.outstanding == 1);
}

TEST_CASE("a late record does not reach the recording that took over its slot") {
    Recorder recorder;
    const int first = open(recorder);
    Record late = launch();
    recorder.admit(late);
    recorder.control(first, Command::Release);
    const int second = open(recorder);
    recorder.settle(late);

    CHECK(second == first);
    CHECK(launchIds(recorder, second).empty());
}

TEST_CASE("an exclusive recording leaves no gap in the launch ids of those round it") {
    Recorder recorder;
    const int outer = open(recorder);
    run(recorder);
    const int inner = open(recorder, "exclusive=1");
    run(recorder);
    run(recorder);
    recorder.control(inner, Command::Stop);
    run(recorder);

    CHECK(launchIds(recorder, outer) == std::vector<uint64_t>{1, 2});
    CHECK(launchIds(recorder, inner) == std::vector<uint64_t>{1, 2});
}

TEST_CASE("a recording that opens during an exclusive one, and outlives it, counts its launches from 1") {
    Recorder recorder;
    const int outer = open(recorder);
    Record slow = launch();
    recorder.admit(slow);
    const int exclusive = open(recorder, "exclusive=1");
    for (int i = 0; i < 5; i++) run(recorder);
    const int late = open(recorder);
    const int picky = open(recorder, "launchId=2");
    run(recorder);
    recorder.control(exclusive, Command::Release);
    run(recorder);
    run(recorder);
    recorder.settle(slow);

    CHECK(launchIds(recorder, late) == std::vector<uint64_t>{1, 2, 3});
    CHECK(launchIds(recorder, picky) == std::vector<uint64_t>{2});
    CHECK(launchIds(recorder, outer) == std::vector<uint64_t>{2, 3, 1});
}

TEST_CASE("exclusive recordings that overlap mute the outer one until both have ended") {
    Recorder recorder;
    const int outer = open(recorder);
    const int first = open(recorder, "exclusive=1");
    run(recorder);
    const int second = open(recorder, "exclusive=1");
    recorder.control(first, Command::Release);
    run(recorder);
    recorder.control(second, Command::Release);
    run(recorder);

    CHECK(launchIds(recorder, outer) == std::vector<uint64_t>{1});
}

TEST_CASE("an unrecorded thread's launch is not admitted, and nor is another back end's") {
    Recorder recorder;
    open(recorder);
    ThreadState unrecorded;
    unrecorded.scope.unrecorded = true;
    Record record = launch();
    CHECK_FALSE(recorder.admit(record, unrecorded));
    record.backend = BackendId::Simulator;
    CHECK_FALSE(recorder.admit(record));
}

TEST_CASE("every record has its time of submission") {
    Recorder recorder;
    const int slot = open(recorder);
    int64_t previous = now();
    for (int i = 0; i < 3000; i++) run(recorder);

    const DrainStatus status = drain(recorder, slot);
    REQUIRE(status.count == 3000);
    for (size_t i = 0; i < status.count; i++) {
        REQUIRE(status.records[i].submitted >= std::exchange(previous, status.records[i].submitted));
    }
    CHECK(previous <= now());
}

TEST_CASE("work that is no longer waited for keeps its number, and refused work does not") {
    for (const Kind kind : {Kind::Kernel, Kind::Graph}) {
        Recorder recorder;
        const int slot = open(recorder);
        Record unawaited = newRecord(BackendId::OpenCl, kind, kNoName);
        Record refused = unawaited;
        recorder.admit(unawaited);
        recorder.stopWaitingFor(unawaited);
        recorder.admit(refused);
        recorder.withdraw(refused);
        run(recorder);

        CHECK(launchIds(recorder, slot) == std::vector<uint64_t>{2});
        CHECK(drain(recorder, slot).outstanding == 0);
    }
}

TEST_CASE("a launch that is refused after its recording stopped is not one that the filters rejected") {
    Recorder recorder;
    const int slot = open(recorder, "launchId=1");
    Record refused = launch();
    recorder.admit(refused);
    recorder.control(slot, Command::Stop);
    recorder.withdraw(refused);

    CHECK(drain(recorder, slot).launchesAllRejected == 0);
}

TEST_CASE("every record is delivered or counted as lost while recordings come and go") {
    Recorder recorder;
    const int slot = open(recorder, "bufferBytes=16800");
    std::vector<std::thread> threads(4);
    for (auto& thread : threads) {
        thread = std::thread([&] {
            for (int i = 0; i < 5000; i++) run(recorder);
        });
    }
    uint64_t delivered = 0;
    for (int i = 0; i < 500; i++) {
        recorder.control(open(recorder), Command::Release);
        delivered += launchIds(recorder, slot).size();
    }
    for (auto& thread : threads) thread.join();
    const DrainStatus status = drain(recorder, slot);

    CHECK(delivered + status.count + status.overflowed[0] == 20'000);
    CHECK(status.outstanding == 0);
}

TEST_CASE("names past the limit share one id, and other uses are not affected") {
    const NameId first = intern(NameUse::Marker, "mark 0");
    for (size_t i = 1; i < kNamesPerUse; i++) intern(NameUse::Marker, "mark " + std::to_string(i));

    CHECK(intern(NameUse::Marker, "one more") == kTooManyNames);
    CHECK(intern(NameUse::Marker, "mark 0") == first);
    CHECK(std::string(textOf(intern(NameUse::Kernel, "one more"))) == "one more");
}
