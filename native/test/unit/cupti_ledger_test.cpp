#include <doctest/doctest.h>

#include <ostream>

#include "cupti/ledger.h"
#include "recordings.h"

using namespace gpuprof;
using namespace gpuprof::cupti;

namespace {

constexpr int64_t kKernelNanos = 7;

Activity ran(uint32_t correlation, const char* symbol = "scale") {
    Activity activity{};
    activity.kind = Kind::Kernel;
    activity.isUnderstood = true;
    activity.correlation = correlation;
    activity.start = 100;
    activity.end = 100 + kKernelNanos;
    activity.symbol = symbol;
    return activity;
}

struct OnLedger {
    Ticket submit(uint32_t correlation, Kind kind = Kind::Kernel, const char* name = "scale") {
        return ledger.open(correlation, nullptr, admitted(BackendId::Cupti, kind, name),
                           kind == Kind::Graph ? Expect::AnyRecords : Expect::OneRecord);
    }

    void waitForTheDevice(Status error = 0) {
        ledger.finished(nullptr, ledger.mark(), 1, error);
        ledger.conclude(2);
    }

    Recorded recorded{BackendId::Cupti};
    Ledger ledger;
};

}  // namespace

TEST_CASE_FIXTURE(OnLedger, "cupti: records find their launches in reverse order, while other threads launch") {
    onFourThreads([&](uint32_t thread) {
        for (uint32_t first = 1 + thread * 1000; first <= (thread + 1) * 1000; first += 10) {
            for (uint32_t i = 0; i < 10; i++) ledger.returned(submit(first + i));
            ledger.oldestOf(recorded.bit());
            for (uint32_t i = 10; i-- > 0;) ledger.match(ran(first + i));
        }
    });

    std::set<uint64_t> ids;
    for (const Record& each : recorded.records()) {
        if (each.kind == Kind::Kernel && each.end - each.start == kKernelNanos) ids.insert(each.launch);
    }
    CHECK(ids.size() == 4000);
    CHECK(*ids.rbegin() == 4000);
    CHECK(recorded.outstanding() == 0);
    CHECK_FALSE(ledger.isAwaited());
}

TEST_CASE_FIXTURE(OnLedger, "cupti: a launch that has ended without a record is lost, but a later one is awaited") {
    ledger.returned(submit(1));
    const uint64_t mark = ledger.mark();
    ledger.returned(submit(2, Kind::Kernel, "later"));
    ledger.returned(submit(3, Kind::Kernel, "last"));
    ledger.finished(nullptr, mark, 5, 0);

    ledger.conclude(5);
    CHECK(recorded.records().empty());
    ledger.conclude(6);
    CHECK(recorded.count(Kind::Problem) == 1);
    CHECK(recorded.outstanding() == 2);
    CHECK(ledger.oldestOf(recorded.bit()).describe() == "kernel \"later\"");
}

TEST_CASE_FIXTURE(OnLedger, "cupti: a graph is awaited until its context has finished, and keeps its launch id") {
    ledger.returned(submit(1, Kind::Graph));
    ledger.match(ran(1, "_Z5scalePfi"));
    ledger.match(ran(1, nullptr));
    CHECK(recorded.outstanding() == 1);
    waitForTheDevice();
    ledger.cancel(submit(2));
    ledger.returned(submit(3));
    ledger.match(ran(3));

    std::string seen;
    for (const Record& each : recorded.records()) seen += std::to_string(each.launch) + textOf(each.name) + ";";
    CHECK(seen == "1scale(float*, int);1(unnamed kernel);2scale;");
    CHECK(recorded.outstanding() == 0);
}

TEST_CASE_FIXTURE(OnLedger, "cupti: a graph in a context that failed spoils kernels, copies and fills") {
    ledger.returned(submit(1, Kind::Graph));
    waitForTheDevice(700);

    std::set<Domain> spoiled;
    for (const Record& each : recorded.records()) {
        if (each.kind == Kind::Problem) spoiled.insert(annotation::concernOf(each));
    }
    CHECK(spoiled == std::set{Domain::Kernel, Domain::Transfer, Domain::Fill});
    CHECK(recorded.outstanding() == 0);
}
