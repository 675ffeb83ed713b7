// Built once for each version: its number, and the functions that were renamed.
#include <cstddef>
#include <cstdint>

namespace fake {

extern const int kVersion = FAKE_VERSION;

int createConfig(uint64_t agent, const uint64_t* counters, size_t count, uint64_t* config);
int destroyConfig(uint64_t config);
int configureCounting(uint64_t context, void (*onDispatch)(), void* data, void (*onValues)(), void* valuesData);

}  // namespace fake

#if FAKE_VERSION < 10000
#define CREATE rocprofiler_create_profile_config
#define DESTROY rocprofiler_destroy_profile_config
#else
#define CREATE rocprofiler_create_counter_config
#define DESTROY rocprofiler_destroy_counter_config
#endif

#if FAKE_VERSION < 500
#define COUNT rocprofiler_configure_callback_dispatch_profile_counting_service
#else
#define COUNT rocprofiler_configure_callback_dispatch_counting_service
#endif

#pragma GCC visibility push(default)
extern "C" {

int CREATE(uint64_t agent, const uint64_t* counters, size_t count, uint64_t* config) {
    return fake::createConfig(agent, counters, count, config);
}

#ifndef FAKE_INCOMPLETE
int DESTROY(uint64_t config) { return fake::destroyConfig(config); }
#endif

int COUNT(uint64_t context, void (*onDispatch)(), void* data, void (*onValues)(), void* valuesData) {
    return fake::configureCounting(context, onDispatch, data, onValues, valuesData);
}
}
#pragma GCC visibility pop
