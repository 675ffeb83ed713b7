// Turns the SDK's values for one dispatch into the records of its counters.
#pragma once

#include <optional>

#include "common/record.h"
#include "rocprofiler/counter_config.h"

namespace gpuprof::rocprofiler {

// Empty if the array is not laid out as expected.
std::optional<Readings> readValues(const void* values, size_t count, abi::Id dispatch);

// Emits every counter of the config, or else why none can be trusted.
void emitCounters(const Record& launch, const CounterConfig& config, const std::optional<Readings>& readings);

void emitWorkItems(const Record& launch);

}  // namespace gpuprof::rocprofiler
