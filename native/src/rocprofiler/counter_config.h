// The SDK's counter configs: a set of counters that one GPU collects in one pass.
#pragma once

#include <memory>
#include <vector>

#include "rocprofiler/counter_catalog.h"
#include "rocprofiler/gpus.h"

namespace gpuprof::rocprofiler {

// Asks the SDK once for each GPU, and is not thread-safe. It is empty where the SDK knows no counters.
const CounterCatalog& catalogOf(const Gpu& gpu);

// A dispatch that is given a destroyed config aborts the process, so each holds its config until its values come.
class CounterConfig {
public:
    using Handle = std::shared_ptr<CounterConfig>;

    // The GPU must offer the names. A base that has only some of them is extended, and stays as it is.
    // Returns null if the SDK refuses.
    static Handle create(const Gpu& gpu, const Names& names, const CounterConfig* base, abi::Status& status);

    CounterConfig(abi::Id id, Names names, const CounterCatalog& catalog);
    CounterConfig(const CounterConfig&) = delete;
    CounterConfig& operator=(const CounterConfig&) = delete;
    ~CounterConfig();

    // The last holder may be a callback of the SDK, so the destructor leaves the SDK's object to this.
    static void destroyUnused();

    const abi::Id id;
    const Names names;
    const CounterCatalog& catalog;
};

// Groups that each fit one pass. A name that does not even fit alone is in none.
std::vector<Names> splitIntoPasses(const Gpu& gpu, const Names& names);

}  // namespace gpuprof::rocprofiler
