#include "rocprofiler/counter_values.h"

#include <cmath>
#include <cstring>

#include "common/annotations.h"
#include "common/recorder.h"
#include "rocprofiler/sdk.h"

namespace gpuprof::rocprofiler {
namespace {

abi::CounterValue valueAt(const void* values, size_t offset) {
    abi::CounterValue value{};
    std::memcpy(&value, static_cast<const char*>(values) + offset, sizeof value);
    return value;
}

// The elements grew while the version said 0.5. There, see where the second one has its dispatch id.
size_t strideOf(const void* values, size_t count, abi::Id dispatch) {
    if (sdk().isAtLeast(0, 6)) return abi::kLongCounterStride;
    const bool isShort =
        !sdk().isAtLeast(0, 5) || count < 2 || valueAt(values, abi::kShortCounterStride).dispatch == dispatch;
    return isShort ? abi::kShortCounterStride : abi::kLongCounterStride;
}

std::string whyUntrusted(const CounterConfig& config, const std::optional<Readings>& readings) {
    if (!readings) {
        return "rocprofiler-sdk delivered counter values that gpuprof cannot read. Use ROCm 6.2 to 7, or a newer "
               "gpuprof.";
    }
    for (const std::string& input : config.catalog.inputsOf(config.names)) {
        const auto reading = readings->find(input);
        if (reading == readings->end() || !std::isfinite(reading->second.sum) || reading->second.sum < 0) {
            return "rocprofiler-sdk delivered no valid value for " + input + ". Check that counter with rocprofv3.";
        }
    }
    if (readings->at(kWaves).sum == 0 || readings->at(kCycles).sum == 0) {
        return "The GPU's counters read zero for a kernel that ran. Radeon GPUs count only in a stable power state: "
               "as root, run amd-smi set -g N -l stable_std.";
    }
    return "";
}

}  // namespace

std::optional<Readings> readValues(const void* values, size_t count, abi::Id dispatch) {
    const size_t stride = strideOf(values, count, dispatch);
    Readings readings;
    std::map<abi::Id, Reading*> byId;
    for (size_t i = 0; i < count; i++) {
        const abi::CounterValue each = valueAt(values, i * stride);
        abi::Id counter = 0;
        if (each.dispatch != dispatch || call(sdk().counterOfInstance, each.instance, &counter) != 0) return {};
        Reading*& reading = byId[counter];
        if (reading == nullptr) {
            // By name, since this id need not be the one that the agent listed.
            abi::CounterInfo info{};
            if (call(sdk().counterInfo, counter, abi::kCounterInfoVersion0, &info) != 0) return {};
            reading = &readings[textOrEmpty(info.name)];
        }
        reading->add(each.value);
    }
    return readings;
}

void emitCounters(const Record& launch, const CounterConfig& config, const std::optional<Readings>& readings) {
    const std::string why = whyUntrusted(config, readings);
    if (!readings || !why.empty()) return recorder().emit(annotation::notCounted(launch, why));
    for (const std::string& name : config.names) {
        const Formula& formula = *config.catalog.find(name);
        const Quotient value = formula.apply(*readings);
        recorder().emit(formula.addsUp() ? annotation::count(launch, name, std::llround(value.numerator))
                                         : annotation::ratio(launch, name, value.numerator, value.denominator));
    }
}

void emitWorkItems(const Record& launch) {
    const auto& size = launch.workItems;
    recorder().emit(annotation::count(launch, kWorkItems, size[0] * size[1] * size[2]));
}

}  // namespace gpuprof::rocprofiler
