#include "common/scopes.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "common/jvm.h"

namespace gpuprof {
namespace {

struct Assigned {
    std::mutex mutex;
    std::unordered_map<uint64_t, Scope> byKey;
};

std::atomic<bool> anyAssigned{false};

}  // namespace

Scope scopeOf(const ThreadState& thread) noexcept {
    if (!anyAssigned) return thread.scope;
    const uint64_t key = jvm::currentKey();
    auto& assigned = immortal<Assigned>();
    const std::lock_guard lock(assigned.mutex);
    const auto found = assigned.byKey.find(key);
    return found == assigned.byKey.end() ? thread.scope : found->second;
}

void assignScope(uint64_t key, const std::optional<Scope>& scope) {
    auto& assigned = immortal<Assigned>();
    const std::lock_guard lock(assigned.mutex);
    if (scope) {
        assigned.byKey[key] = *scope;
    } else {
        assigned.byKey.erase(key);
    }
    anyAssigned = !assigned.byKey.empty();
}

bool hasAssignedScopes() { return anyAssigned; }

void stampScope(Record& record, const Scope& scope) {
    record.region = scope.region;
    record.externalId = scope.externalId;
    if (scope.hasExternalId) record.flags |= flag::kHasExternalId;
}

}  // namespace gpuprof
