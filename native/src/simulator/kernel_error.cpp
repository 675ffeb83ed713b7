#include "simulator/kernel_error.h"

#include <algorithm>
#include <cstdlib>

#include "common/options.h"
#include "simulator/simulator_limits.h"

namespace gpuprof::simulator {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string causeOf(const std::string& heading) {
    const std::string space = has(heading, "local memory")     ? "local"
                              : has(heading, "private memory") ? "private"
                                                               : "global";
    if (has(heading, "Invalid read of size")) return "out-of-bounds read of " + space + " memory";
    if (has(heading, "Invalid write of size")) return "out-of-bounds write to " + space + " memory";
    if (has(heading, "exceeds static array size")) return "out-of-bounds array index";
    if (has(heading, "data race")) return "data race in " + space + " memory";
    if (has(heading, "divergence detected (barrier)")) return "barrier divergence";
    if (has(heading, "ninitialized")) return "use of an uninitialised value";
    return heading.substr(0, heading.find(" address 0x"));
}

}  // namespace

std::string fatalReason(std::string_view message) {
    const size_t heading = message.find("OCLGRIND FATAL ERROR");
    if (heading == std::string_view::npos) return "";
    const auto lines = split(message.substr(heading), '\n');
    return lines.size() > 1 ? lines[1] : "no reason given";
}

// Races and barrier divergence have no current work-item, so the text is the only source of their lines.
KernelError parseKernelError(std::string_view message) {
    KernelError error;
    error.what = fatalReason(message);
    error.isFatal = !error.what.empty();
    const auto lines = split(message, '\n');
    const std::string heading = lines.empty() ? "" : lines[0];
    error.what = error.isFatal ? limitBehind(error.what) : causeOf(heading);
    if (has(heading, "Read-write data race")) {
        error.isReadBeforeSwap = has(message, " = load ") && has(message, "_cmpxchgP");
        if (has(heading, "local memory")) {
            error.localReadRaceAt = std::strtoull(heading.substr(heading.rfind(' ') + 1).c_str(), nullptr, 16);
        }
    }
    for (const std::string& line : lines) {
        // At line 7 (column 3) of input.cl:
        constexpr std::string_view kMarker = "At line ", kBeforeFile = ") of ";
        const size_t text = std::min(line.find_first_not_of('\t'), line.size());
        const size_t file = line.find(kBeforeFile);
        if (line.compare(text, kMarker.size(), kMarker) != 0 || file == std::string::npos) continue;
        const auto number = static_cast<uint32_t>(std::strtoul(line.c_str() + text + kMarker.size(), nullptr, 10));
        const std::string name = line.substr(file + kBeforeFile.size());
        if (number != 0) error.positions.insert({name.substr(0, name.rfind(':')), number});
    }
    return error;
}

}  // namespace gpuprof::simulator
