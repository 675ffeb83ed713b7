#include "rocprofiler/counter_config.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "rocprofiler/sdk.h"

namespace gpuprof::rocprofiler {
namespace {

struct Unused {
    std::mutex mutex;
    std::vector<abi::Id> ids;
};

// Ids are opaque, and some versions give each agent its own.
std::map<std::string, SdkCounter> countersOf(const Gpu& gpu) {
    std::vector<abi::Id> ids;
    const auto keep = [](abi::Id, abi::Id* listed, size_t count, void* out) {
        shielded([&] { static_cast<std::vector<abi::Id>*>(out)->assign(listed, listed + count); });
        return 0;
    };
    call(sdk().listCounters, gpu.agent, +keep, &ids);
    std::map<std::string, SdkCounter> counters;
    for (const abi::Id id : ids) {
        abi::CounterInfo info{};
        if (call(sdk().counterInfo, id, abi::kCounterInfoVersion0, &info) != 0 || info.name == nullptr) continue;
        counters[info.name] = {id, textOrEmpty(info.description), textOrEmpty(info.block), textOrEmpty(info.expression),
                               (info.traits & abi::kConstantCounter) != 0};
    }
    return counters;
}

}  // namespace

const CounterCatalog& catalogOf(const Gpu& gpu) {
    auto& catalogs = immortal<std::map<abi::Id, CounterCatalog>>();
    const auto known = catalogs.find(gpu.agent);
    if (known != catalogs.end()) return known->second;
    return catalogs.try_emplace(gpu.agent, gpu.architecture, countersOf(gpu)).first->second;
}

CounterConfig::Handle CounterConfig::create(const Gpu& gpu, const Names& names, const CounterConfig* base,
                                            abi::Status& status) {
    const CounterCatalog& catalog = catalogOf(gpu);
    Names inputs = catalog.inputsOf(names);
    abi::Id id = 0;
    if (base != nullptr && std::includes(names.begin(), names.end(), base->names.begin(), base->names.end())) {
        id = base->id;
        for (const std::string& input : catalog.inputsOf(base->names)) inputs.erase(input);
    }
    std::vector<abi::Id> counters;
    for (const std::string& input : inputs) counters.push_back(catalog.idOf(input));
    status = call(sdk().createConfig, gpu.agent, counters.data(), counters.size(), &id);
    return status == 0 ? std::make_shared<CounterConfig>(id, names, catalog) : nullptr;
}

CounterConfig::CounterConfig(abi::Id id, Names names, const CounterCatalog& catalog)
    : id(id), names(std::move(names)), catalog(catalog) {}

CounterConfig::~CounterConfig() {
    shielded([&] {
        auto& unused = immortal<Unused>();
        const std::lock_guard lock(unused.mutex);
        unused.ids.push_back(id);
    });
}

void CounterConfig::destroyUnused() {
    std::vector<abi::Id> ids;
    {
        auto& unused = immortal<Unused>();
        const std::lock_guard lock(unused.mutex);
        ids.swap(unused.ids);
    }
    for (const abi::Id id : ids) call(sdk().destroyConfig, id);
}

std::vector<Names> splitIntoPasses(const Gpu& gpu, const Names& names) {
    std::vector<CounterConfig::Handle> passes;
    abi::Status status = 0;
    for (const std::string& name : names) {
        const auto takesIt = [&](CounterConfig::Handle& pass) {
            Names more = pass->names;
            more.insert(name);
            auto extended = CounterConfig::create(gpu, more, pass.get(), status);
            if (extended) pass = extended;
            return extended != nullptr;
        };
        if (std::any_of(passes.begin(), passes.end(), takesIt)) continue;
        if (auto alone = CounterConfig::create(gpu, {name}, nullptr, status)) passes.push_back(std::move(alone));
    }
    std::vector<Names> groups;
    groups.reserve(passes.size());
    for (const auto& pass : passes) groups.push_back(pass->names);
    return groups;
}

}  // namespace gpuprof::rocprofiler
