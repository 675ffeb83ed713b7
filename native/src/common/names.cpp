#include "common/names.h"

#include <array>
#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>

#include "common/support.h"

namespace gpuprof {
namespace {

struct NameTable {
    struct Usage {
        size_t names = 0;
        size_t bytes = 0;
    };

    std::mutex mutex;
    std::deque<std::string> texts{"", "(too many names)"};  // a deque never moves its strings
    std::unordered_map<std::string_view, NameId> ids;
    std::array<Usage, static_cast<size_t>(NameUse::Source) + 1> usage;
};

}  // namespace

NameId intern(NameUse use, std::string_view text) noexcept {
    NameId id = kTooManyNames;
    shielded([&] {
        auto& table = immortal<NameTable>();
        const std::lock_guard lock(table.mutex);
        if (auto known = table.ids.find(text); known != table.ids.end()) {
            id = known->second;
            return;
        }
        auto& usage = table.usage[static_cast<size_t>(use)];
        if (usage.names == kNamesPerUse || usage.bytes + text.size() > kNameBytesPerUse) return;
        usage.names++;
        usage.bytes += text.size();
        id = static_cast<NameId>(table.texts.size());
        table.ids.emplace(table.texts.emplace_back(text), id);
    });
    return id;
}

const char* textOf(NameId id) noexcept {
    auto& table = immortal<NameTable>();
    const std::lock_guard lock(table.mutex);
    return id < table.texts.size() ? table.texts[id].c_str() : "";
}

std::string describeWork(const Record& record) {
    const std::string name = textOf(record.name);
    return record.kind == Kind::Kernel ? "kernel \"" + name + "\"" : name;
}

}  // namespace gpuprof
