// How gpuprof's counters are made from CUPTI's metrics.
#pragma once

#include <set>
#include <string_view>

#include "cupti/metrics.h"

namespace gpuprof::cupti {

constexpr std::string_view kPrefix = "cupti:";

struct Formula {
    struct Term {
        std::string metric;
        double factor = 1;
    };

    std::string counter;
    std::vector<Term> sum;
    bool addsUp = true;
    std::string weight = {};  // the metric that weights launches in a ratio; without one they count alike
};

// A vendor's metric adds up over launches only if it is a plain sum.
bool addsUp(std::string_view metric);

// Nothing if the chip lacks the counter.
std::optional<Formula> resolve(const Metrics& chip, const std::string& counter);

std::vector<std::string> portableCountersOf(const Metrics& chip);

// A set of counters, ready to be collected on one chip.
class CounterSet {
public:
    // Leaves out what the chip lacks. Throws a Refusal.
    CounterSet(const std::string& chip, Metrics::Image availability, const std::set<std::string>& counters);

    const std::vector<std::string>& lacking() const { return lacking_; }
    const Metrics::Names& metrics() const { return metrics_; }
    const Metrics::Image& config() const { return config_; }

    // Emits a launch's counters from its data image. Throws a Refusal after the rest if one has no value.
    void emit(const Metrics::Image& data, const Record& launch) const;

private:
    Metrics host_;
    std::vector<Formula> formulas_;
    std::vector<std::string> lacking_;
    Metrics::Names metrics_;  // sorted
    Metrics::Image config_;
};

}  // namespace gpuprof::cupti
