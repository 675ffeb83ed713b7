#include "common/probe_report.h"

namespace gpuprof {

void ProbeReport::observes(Domain domain, Coverage coverage, std::string_view why) {
    line({"observes", std::to_string(static_cast<int>(domain)), std::to_string(static_cast<int>(coverage)), why});
}

void ProbeReport::line(std::initializer_list<std::string_view> fields) {
    text_ += "gpuprof";
    for (const std::string_view field : fields) {
        text_ += '\t';
        for (const char c : field) text_ += c == '\t' || c == '\n' || c == '\r' ? ' ' : c;
    }
    text_ += '\n';
}

}  // namespace gpuprof
