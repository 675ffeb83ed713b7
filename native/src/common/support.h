// Small helpers for code that lives inside somebody else's process.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>

#define GPUPROF_EXPORT extern "C" __attribute__((visibility("default")))

namespace gpuprof {

// Never destroyed, because driver threads may still call in while the process exits.
template <class T>
T& immortal() {
    static T* const instance = new T();
    return *instance;
}

// The clock of every record, and of System.nanoTime.
inline int64_t now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// Call from a catch block: from then on every read fails, since something went unrecorded.
void noteInternalFailure() noexcept;

// What noteInternalFailure first caught, or nothing.
std::string internalFailure();

// Runs bookkeeping that must not throw into C code.
template <class Work>
void shielded(const Work& work) noexcept {
    try {
        work();
    } catch (...) {
        noteInternalFailure();
    }
}

}  // namespace gpuprof
