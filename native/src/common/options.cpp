#include "common/options.h"

#include <algorithm>

namespace gpuprof {

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        const size_t end = std::min(text.find(separator), text.size());
        if (end > 0) parts.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

Options::Options(std::string_view lines) {
    for (const std::string& line : split(lines, '\n')) {
        const size_t equals = line.find('=');
        if (equals != std::string::npos) entries_.emplace_back(line.substr(0, equals), line.substr(equals + 1));
    }
}

std::vector<std::string> Options::all(std::string_view key) const {
    std::vector<std::string> values;
    for (const auto& [name, value] : entries_) {
        if (name == key) values.push_back(value);
    }
    return values;
}

std::string Options::text(std::string_view key) const {
    const auto values = all(key);
    return values.empty() ? "" : values.front();
}

uint64_t Options::number(std::string_view key, uint64_t absent) const {
    const std::string value = text(key);
    return value.empty() ? absent : std::stoull(value);
}

}  // namespace gpuprof
