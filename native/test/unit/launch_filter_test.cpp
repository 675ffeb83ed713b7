// However late Java gives its verdicts on names, a recording must hold what immediate ones would have given.
#include <doctest/doctest.h>

#include <atomic>
#include <random>
#include <thread>

#include "recordings.h"

using namespace gpuprof;

namespace {

using Ids = std::vector<uint64_t>;

constexpr NameId kWanted = 10;
constexpr NameId kUnwanted = 11;

Record admittedOn(Recorder& recorder, NameId name) {
    Record record = launch();
    record.name = name;
    recorder.admit(record);
    return record;
}

// Even names match.
bool decideOne(Recorder& recorder, int slot) {
    const std::optional<NameId> name = recorder.undecidedKernel(slot);
    if (name) recorder.decideKernel(slot, *name, *name % 2 == 0);
    return name.has_value();
}

void decideAll(Recorder& recorder, int slot) {
    while (decideOne(recorder, slot)) {
    }
}

}  // namespace

TEST_CASE("ranges and ids pick the same launches whenever the verdicts come") {
    for (unsigned seed = 0; seed < 300; seed++) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const bool hasRange = seed % 2 == 0;
        const bool hasIds = seed % 3 == 0;
        std::string spec = hasRange ? "filtersNames=1\nfirstLaunch=3\nlastLaunch=9" : "filtersNames=1";
        for (int id = 3; hasIds && id <= 60; id += 3) spec += "\nlaunchId=" + std::to_string(id);
        Recorder recorder;
        const int slot = open(recorder, spec);

        Ids expected;
        Ids found;
        std::vector<Record> inFlight;
        uint64_t id = 0;
        uint64_t rank = 0;
        for (int step = 0; step < 60; step++) {
            const NameId name = kWanted + random() % 8;
            const Record record = admittedOn(recorder, name);
            if (random() % 5 == 0) {
                recorder.withdraw(record);
            } else {
                id++;
                rank += name % 2 == 0 ? 1 : 0;
                if (name % 2 == 0 && (!hasRange || (rank >= 3 && rank <= 9)) && (!hasIds || id % 3 == 0))
                    expected.push_back(id);
                inFlight.push_back(record);
            }
            if (random() % 3 == 0) recorder.settle(inFlight.data(), inFlight.size()), inFlight.clear();
            if (random() % 6 == 0) decideOne(recorder, slot);
            if (random() % 4 != 0) continue;
            for (const uint64_t each : launchIds(recorder, slot)) found.push_back(each);
        }
        decideAll(recorder, slot);
        recorder.settle(inFlight.data(), inFlight.size());
        for (const uint64_t each : launchIds(recorder, slot)) found.push_back(each);

        CHECK(found == expected);
        const DrainStatus status = drain(recorder, slot);
        CHECK(status.outstanding == 0);
        CHECK(status.launchesAllRejected == (expected.empty() ? id : 0));
    }
}

TEST_CASE("a read waits for a verdict, but not for the launch that it rejects") {
    Recorder recorder;
    const int slot = open(recorder, "filtersNames=1");
    const Record endless = admittedOn(recorder, kUnwanted);
    Record counter = endless;
    counter.kind = Kind::Counter;
    recorder.emit(counter);
    recorder.control(slot, Command::Cut);
    CHECK(drain(recorder, slot).awaited > 0);

    decideAll(recorder, slot);
    DrainStatus status = drain(recorder, slot);
    CHECK(Ids{status.count, status.awaited, status.outstanding, status.launchesAllRejected} == Ids{0, 0, 0, 1});

    recorder.emit(counter);
    recorder.lose(endless, "lost");
    status = drain(recorder, slot);
    CHECK(Ids{status.count, status.awaited, status.outstanding} == Ids{0, 0, 0});
    CHECK(admittedOn(recorder, kUnwanted).recordings == 0);
}

TEST_CASE("rejected launches do not use up a small buffer") {
    Recorder recorder;
    const int slot = open(recorder, "filtersNames=1\nbufferBytes=1680");
    for (int i = 0; i < 100; i++) recorder.settle(admittedOn(recorder, kUnwanted));
    recorder.settle(admittedOn(recorder, kWanted));
    decideAll(recorder, slot);

    const DrainStatus status = drain(recorder, slot);
    REQUIRE(status.count == 1);
    CHECK(status.records[0].name == kWanted);
    CHECK(status.overflowed[0] == 0);
}

TEST_CASE("launches past the limit of undecided ones count as lost") {
    Recorder recorder;
    const int slot = open(recorder, "filtersNames=1");
    for (size_t i = 0; i < LaunchFilter::kMostUndecided + 3; i++) admittedOn(recorder, kWanted);

    CHECK(drain(recorder, slot).overflowed[0] == 3);
}

TEST_CASE("a launch is counted if no verdict comes, and not once it is rejected") {
    Recorder recorder;
    const int slot = open(recorder, "filtersNames=1\ncounter=instructions");
    const Record record = admittedOn(recorder, kUnwanted);
    CHECK(recorder.countersFor(record) == std::set<std::string>{"instructions"});

    decideAll(recorder, slot);
    CHECK(recorder.countersFor(record).empty());
}

TEST_CASE("verdicts may come while several threads launch") {
    Recorder recorder;
    const int slot = open(recorder, "filtersNames=1\nfirstLaunch=101");
    std::atomic<int> working{4};
    std::vector<std::thread> threads(4);
    for (auto& thread : threads) {
        thread = std::thread([&] {
            for (NameId i = 0; i < 2000; i++) recorder.settle(admittedOn(recorder, kWanted + i / 10));
            working--;
        });
    }
    size_t delivered = 0;
    for (bool last = false; !last;) {
        last = working == 0;
        decideAll(recorder, slot);
        delivered += launchIds(recorder, slot).size();
    }
    for (auto& thread : threads) thread.join();

    CHECK(delivered == 4 * 1000 - 100);
}
