#include "cupti/dump.h"

#include "cupti/activity.h"
#include "cupti/api.h"

namespace gpuprof::cupti {
namespace {

constexpr int kMostRecords = 50'000;

}  // namespace

void Dump::open(const std::string& path) {
    if (path.empty()) return;
    const std::lock_guard lock(mutex_);
    file_ = std::ofstream(path);
    if (!(file_ << "cupti " << cupti().version << std::endl)) {
        throw Refusal("Cannot write CUPTI's records to " + path +
                      ". Set gpuprof.cuptiDump to a file that you may write.");
    }
    recordsLeft_ = kMostRecords;
}

void Dump::write(const uint8_t* record, size_t bytes) {
    if (recordsLeft_ <= 0) return;
    std::string line;
    for (size_t i = 0; i < bytes; i++) line += {"0123456789abcdef"[record[i] >> 4], "0123456789abcdef"[record[i] & 15]};
    const auto activity = decode(record, 0);
    if (activity && activity->symbol != nullptr) {
        line.append(" ").append(activity->symbol, std::strcspn(activity->symbol, "\r\n"));
    }
    if (--recordsLeft_ == 0) line += "\ntruncated";
    const std::lock_guard lock(mutex_);
    file_ << line << '\n' << std::flush;
}

}  // namespace gpuprof::cupti
