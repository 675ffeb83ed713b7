// MSPTI's callback API, which fires only for calls that go through the preloaded library's hooks.
#pragma once

#include <string_view>
#include <vector>

#include "mspti/abi.h"

namespace gpuprof::mspti {

const std::vector<std::string_view>& hookableFunctions();
bool isHookable(std::string_view function);

// These callbacks must always be on: the ledger counts the ids that their hooks take.
constexpr bool takesCorrelationId(abi::CallbackDomain domain, uint32_t id) {
    return domain == abi::CallbackDomain::Runtime &&
           (id == abi::kLaunchCallback || (id >= abi::kFirstMemoryCallback && id <= abi::kLastMemoryCallback));
}

// Runs on the application's thread, at the entry into a hook and at the exit from it.
void onHookedCall(abi::CallbackDomain domain, uint32_t id, const abi::CallbackData& data);

}  // namespace gpuprof::mspti
