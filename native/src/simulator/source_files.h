// Finds the text that the compiler's file names and line numbers stand for.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "common/annotations.h"

namespace gpuprof::simulator {

// A line as the compiler names it, after #include and #line.
struct Position {
    std::string file;
    uint32_t line = 0;  // 0 where it kept none

    bool operator<(const Position& other) const { return std::tie(file, line) < std::tie(other.file, other.line); }
};

class SourceFiles {
public:
    explicit SourceFiles(const std::string& program);

    NameId program() const { return program_; }
    // Reads a file that the kernel has code from. The compiler gives a name as a folder and a path from there.
    void add(std::string_view folder, std::string_view name);
    Place find(const Position& position) const;

private:
    struct File {
        NameId name;
        NameId text;
        uint32_t trueBelow;  // from this number on, a line may be another than its number says
    };

    NameId program_;
    std::map<std::string, File, std::less<>> files_;
    std::set<std::string, std::less<>> namedByDirective_;
};

}  // namespace gpuprof::simulator
