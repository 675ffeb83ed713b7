// The file of gpuprof.cuptiDump: CUPTI's records as they came, for bug reports and for replay in tests.
// After a line "cupti VERSION", each line is a record in hexadecimal, and for a kernel a space and its symbol.
#pragma once

#include <atomic>
#include <fstream>
#include <mutex>
#include <string>

namespace gpuprof::cupti {

class Dump {
public:
    // An empty path means no dump. Throws a Refusal.
    void open(const std::string& path);
    void write(const uint8_t* record, size_t bytes);

private:
    std::mutex mutex_;
    std::ofstream file_;
    std::atomic<int> recordsLeft_{0};
};

}  // namespace gpuprof::cupti
