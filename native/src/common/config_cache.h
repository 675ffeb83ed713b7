// A vendor's counter configurations: each is made once for a device and a set, and shared by later
// recordings. One is destroyed when it has left the cache and the last launch that holds it has ended.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "common/record.h"

namespace gpuprof {

// Config's destructor destroys the vendor's object. Neither it nor `create` runs under the lock.
template <class Config>
class ConfigCache {
public:
    using Counters = std::set<std::string>;
    using Handle = std::shared_ptr<Config>;

    explicit ConfigCache(size_t capacity = 16) : capacity_(capacity) {}

    // `create` returns a Handle, or null if the vendor refuses, which is not cached.
    template <class Create>
    Handle get(NameId device, const Counters& counters, const Create& create) {
        if (Handle known = find(device, counters)) return known;
        Handle made = create();
        if (!made) return nullptr;
        std::list<Entry> evicted;
        const std::lock_guard lock(mutex_);
        entries_.push_front({device, counters, made});
        if (entries_.size() > capacity_) evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
        return made;
    }

    Handle find(NameId device, const Counters& counters) {
        const std::lock_guard lock(mutex_);
        const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& each) {
            return each.device == device && each.counters == counters;
        });
        if (entry == entries_.end()) return nullptr;
        entries_.splice(entries_.begin(), entries_, entry);
        return entry->config;
    }

private:
    struct Entry {
        NameId device;
        Counters counters;
        Handle config;
    };

    const size_t capacity_;
    std::mutex mutex_;
    std::list<Entry> entries_;  // the most recently used first
};

}  // namespace gpuprof
