// The launches and copies that were admitted and have not ended. Nothing in the SDK waits for them.
//
// Each is filed under a ticket, which is its external correlation id: the SDK asks for one on the submitting
// thread and hands it back on its own, and so the end of the work finds its region and its recordings.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "common/support.h"
#include "rocprofiler/counter_config.h"

namespace gpuprof::rocprofiler {

using Ticket = uint64_t;

class InFlight {
public:
    struct Counted {
        Record launch;
        abi::Id dispatch;
        CounterConfig::Handle config;
    };

    void add(Ticket ticket, const Record& record, abi::Id dispatch = 0);
    // The launch will run alone, which distorts its time. With a config, it also waits for its counters.
    void serialise(Ticket ticket, const CounterConfig::Handle& config);
    std::optional<Counted> findCounted(Ticket ticket);

    // A counted launch needs both, in either order. Times are on our clock.
    void ended(Ticket ticket, int64_t start, int64_t end);
    void countersCame(Ticket ticket);

    bool awaitsCounters();
    std::string describeOldest(uint64_t recordings);

private:
    struct Work {
        Record record;
        abi::Id dispatch;
        CounterConfig::Handle config;  // null once the counters have come
        bool hasEnded;
    };

    template <class Change>
    void update(Ticket ticket, const Change& change);

    std::mutex mutex_;
    std::unordered_map<Ticket, Work> work_;
};

inline InFlight& inFlight() { return immortal<InFlight>(); }

}  // namespace gpuprof::rocprofiler
