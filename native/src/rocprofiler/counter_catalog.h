// The counters of one GPU, and how our values are formed from what the SDK reports.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/probe_report.h"
#include "rocprofiler/abi.h"

namespace gpuprof::rocprofiler {

using Names = std::set<std::string>;

// Every kernel makes both rise, so they are collected always: a zero shows that the hardware is not counting.
constexpr const char* kWaves = "SQ_WAVES";
constexpr const char* kCycles = "GRBM_GUI_ACTIVE";

// Comes from the launch's shape, and needs no hardware.
constexpr const char* kWorkItems = "workItems";

struct SdkCounter {
    abi::Id id;
    std::string description;
    std::string block;
    std::string expression;  // empty unless it is derived from others
    bool isConstant;
};

// One counter of one dispatch, over its hardware instances.
struct Reading {
    double sum = 0;
    double largest = 0;
    size_t instances = 0;

    void add(double value);
};
using Readings = std::map<std::string, Reading>;

// A count is its numerator.
struct Quotient {
    double numerator;
    double denominator;
};

// How to get one of the counters that we offer.
struct Formula {
    enum class Shape : uint8_t { Sum, Largest, Mean, KibToBytes, HitRate, Occupancy };

    Shape shape;
    std::vector<std::string> inputs;  // the SDK's names

    bool addsUp() const { return shape == Shape::Sum || shape == Shape::Largest || shape == Shape::KibToBytes; }
    // The readings must hold every input.
    Quotient apply(const Readings& readings) const;
};

class CounterCatalog {
public:
    CounterCatalog(const std::string& architecture, std::map<std::string, SdkCounter> counters);

    bool empty() const { return formulas_.empty(); }
    // Takes a portable name, or one with our prefix. Null if this GPU does not offer it.
    const Formula* find(const std::string& name) const;
    Names offeredAmong(const Names& names) const;
    // What the SDK must collect for these offered names.
    Names inputsOf(const Names& names) const;
    abi::Id idOf(const std::string& input) const { return counters_.at(input).id; }
    void list(ProbeReport& report) const;

private:
    bool addsUp(const std::string& counter, int depth) const;
    void offer(const char* name, Formula formula);

    std::map<std::string, SdkCounter> counters_;
    std::map<std::string, Formula> formulas_;
};

}  // namespace gpuprof::rocprofiler
