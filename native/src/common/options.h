// What Java sends down: lines of key=value, where a key may repeat.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gpuprof {

std::vector<std::string> split(std::string_view text, char separator);

class Options {
public:
    explicit Options(std::string_view lines);

    std::vector<std::string> all(std::string_view key) const;
    std::string text(std::string_view key) const;
    uint64_t number(std::string_view key, uint64_t absent = 0) const;

private:
    std::vector<std::pair<std::string, std::string>> entries_;
};

}  // namespace gpuprof
