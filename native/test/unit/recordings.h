// Plays a back end and Java for a Recorder.
#pragma once

#include <vector>

#include "common/recorder.h"

namespace gpuprof {

inline int open(Recorder& recorder, const std::string& more = "") {
    return recorder.open(
        std::make_unique<Recording>(Options(more + "\ndomains=1\nbackends=1\nbufferBytes=16800000"), nullptr));
}

inline Record launch() {
    Record record{};
    record.kind = Kind::Kernel;
    return record;
}

inline void run(Recorder& recorder) {
    Record record = launch();
    if (recorder.admit(record)) recorder.settle(record);
}

inline DrainStatus drain(Recorder& recorder, int slot) {
    DrainStatus status{};
    recorder.drain(slot, status);
    return status;
}

inline std::vector<uint64_t> launchIds(Recorder& recorder, int slot) {
    const DrainStatus status = drain(recorder, slot);
    std::vector<uint64_t> ids;
    for (size_t i = 0; i < status.count; i++) ids.push_back(status.records[i].launch);
    return ids;
}

}  // namespace gpuprof
